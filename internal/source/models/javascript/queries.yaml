aliases: {mysql2/promise: mysql, mysql2: mysql, "@libsql/client": libsql, "bun:sqlite": sqlite}
models:
  - sink: sql
    arguments: [0, 0.sql, 0.text, 0.query, 0.sqlText]
    calls:
      - "{pg,mysql,mariadb,mssql,oracledb,libsql}.*.{query,execute,batch,createQueryJob}"
      - "{sequelize,typeorm,snowflake-sdk}.*.{query,execute,batch,createQueryJob}"
      - "{cassandra-driver,@clickhouse/client,@google-cloud/bigquery}.*.{query,execute,batch,createQueryJob}"
      - "{better-sqlite3,sqlite,sqlite3,duckdb}.*.{prepare,exec,query,pragma}"
      - "{knex,drizzle-orm,postgres}.*.{raw,unsafe}"
      - "neo4j-driver.*.{run,executeQuery}"
      - "*.{$queryRawUnsafe,$executeRawUnsafe,andWhere,orWhere,whereRaw,orderByRaw,havingRaw,joinRaw}"
  # A connection whose type is not known.
  - {sink: sql, only: named, arguments: [0, 0.sql, 0.text], calls: ["*.{execute,prepare,executeQuery,unsafe}"]}
  - {sink: sql, only: built, arguments: [0, 0.sql, 0.text], calls: ["*.{query,exec,run,all,each,raw,where}", "{sqlite,sqlite3}.*.get"]}
  - guard: result
    rules-out: [all]
    calls:
      - "{mysql,mariadb,sqlstring,tsqlstring,sqlstring-sqlite,sequelize}.*.escape"
      - "{pg-format,pg-escape}.{ident,literal}"
      - "pg-promise.*.as.{name,text,value}"
      - "*.{escapeIdentifier,escapeLiteral,escapeId,quoteIdentifier,quoteTable}"
  - {acts: parses-sql, calls: ["node-sql-parser.*.astify", pgsql-ast-parser.parse, sql-query-identifier.identify]}
  # These escape the values, and not the text that they are put into.
  - {acts: keeps, calls: ["{mysql,sqlstring,tsqlstring,sqlstring-sqlite}.*.format"]}
  - {acts: formats, calls: ["pg-format{,.format}"]}
examples:
  sql-injection:
    - "await new (require('pg').Pool)().query(`SELECT * FROM t WHERE a = '${x}'`)"
    - 'require("better-sqlite3")("a.db").prepare(query).all()'
    - 'db.all("SELECT * FROM " + x)'
  clean:
    - "await new (require('pg').Pool)().query('SELECT * FROM t WHERE a = $1', [x])"
    - 'await sql`SELECT * FROM t WHERE a = ${x}`'
    - 'db.query(`SELECT * FROM "${x.replaceAll(`"`, `""`)}"`)'
    - 'index.query(query)'
