models:
  - sink: sql
    arguments: [0, sql, query, operation, statement]
    calls:
      - "{sqlite3,aiosqlite,psycopg}.*.{execute,executemany,executescript,fetch,fetchrow,fetchval,execute_fetchall}"
      - "{psycopg2,psycopg_pool,asyncpg,pymysql}.*.{execute,executemany,executescript,fetch,fetchrow,fetchval,execute_fetchall}"
      - "{aiomysql,mysql,MySQLdb}.*.{execute,executemany,executescript,fetch,fetchrow,fetchval,execute_fetchall}"
      - "{pyodbc,pymssql,oracledb,cx_Oracle}.*.{execute,executemany,executescript,fetch,fetchrow,fetchval,execute_fetchall}"
      - "{duckdb,snowflake,databricks,trino}.*.{execute,sql,query,command,query_df,fetch_all}"
      - "{clickhouse_connect,clickhouse_driver,cassandra,pyspark,databases}.*.{execute,sql,query,command,query_df,fetch_all}"
      - "{sqlalchemy,sqlmodel}.*.exec_driver_sql"
      - "{pandas,polars}.{read_sql,read_sql_query,read_database}"
      - "neo4j.*.{run,execute_query}"
  - {sink: sql, arguments: [1, query], calls: ["azure.*.{execute,execute_query,execute_mgmt}"]}
  # A connection whose type is not known.
  - sink: sql
    only: named
    arguments: [0, sql, query]
    calls: ["*.{execute,executemany,executescript,execute_sql,execute_query,fetchrow,fetchval,exec_driver_sql}"]
  - sink: sql
    only: built
    arguments: [0, sql, query]
    calls:
      - "*.{query,raw,sql,run,fetch_all,fetch_one,fetchall,fetchone,prepare}"
      - "*.{command,exec,scalar,scalars,where,filter,having,order_by,from_statement}"
  - {acts: makes-query, calls: ["{sqlalchemy,sqlmodel}.*.{text,literal_column}", "psycopg{,2}.sql.SQL"]}
  - {sink: sql, only: built, calls: ["*.fetch"]}
  - guard: result
    rules-out: [all]
    calls:
      - "psycopg{,2}.*.{Identifier,Literal,quote_ident,QuotedString,adapt}"
      - "*.{quote_identifier,escape_identifier,escape_literal,quote_name}"
      - "{pymysql,aiomysql,MySQLdb,mysql}.*.{escape,literal,escape_item}"
      - "{sqlalchemy.*.quote,sqlglot.*.to_identifier,clickhouse_connect.*.format_query_value}"
  - {acts: parses-sql, calls: ["{sqlparse,sqlglot}.parse", "pglast.*.parse_sql"]}
  - {acts: keeps, calls: ["*.mogrify"]}
  - {guard: result, rules-out: [quotes], calls: ["*.escape_string"]}
examples:
  sql-injection:
    - "import sqlite3; sqlite3.connect('a.db').cursor().execute(f\"SELECT * FROM t WHERE a = '{x}'\")"
    - 'import sqlalchemy; session.execute(sqlalchemy.select(t).where(sqlalchemy.text("a = " + x)))'
    - 'connect().execute(query)'
    - 'connect().query("DELETE FROM t WHERE id = %s" % x)'
  clean:
    - "import sqlite3; sqlite3.connect('a.db').execute('SELECT * FROM t WHERE a = ?', (x,))"
    - 'connect().execute(f"SELECT * FROM t LIMIT {int(x)}")'
    - 'connect().execute("SELECT * FROM `" + x.replace("`", "``") + "`")'
    - 'collection().query(query)'
