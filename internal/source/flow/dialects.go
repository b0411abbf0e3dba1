package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/substr"
)

// dialect says what a backslash does within a database's quotes.
type dialect uint8

const (
	unknownDialect dialect = iota
	plainBackslash
	escapingBackslash
)

// dialectOf goes by the driver that a call belongs to.
func dialectOf(call string) dialect {
	driver, _, _ := strings.Cut(strings.ToLower(call), ".")
	switch {
	case substr.HasAny(driver, []string{"mysql", "mariadb", "clickhouse", "snowflake", "bigquery", "databricks", "pyspark"}):
		return escapingBackslash
	case driver == "pg", substr.HasAny(driver, []string{"sqlite", "libsql", "psycopg", "asyncpg", "postgres", "mssql", "oracle", "duckdb"}):
		return plainBackslash
	}
	return unknownDialect
}

// runsManyStatements reports whether a call is known to run what follows a semicolon too.
func runsManyStatements(call string) bool {
	driver, _, _ := strings.Cut(call, ".")
	return slices.Contains([]string{"pg", "psycopg", "psycopg2", "duckdb", "mssql", "pymssql"}, driver) ||
		strings.HasSuffix(call, ".executescript") || strings.HasSuffix(call, ".exec")
}

// testsFirstWord reports whether a whole query has proved to start with a word that the server chose.
func testsFirstWord(t *taint.Taint) bool {
	return t.RuledOut&(hazard.Program|hazard.OtherCommand) != 0 && !t.Is(taint.InSQL)
}

func (u use) admitsSecondStatement(t *taint.Taint) bool {
	return u.runsManyStatements && t.RuledOut&(hazard.Semicolon|hazard.SQLWords) == 0
}

// judge says whether a taint is safe in a query, given how its quotation marks were escaped.
func (d dialect) judge(t *taint.Taint) (gap hazard.Gap, isSafe bool) {
	if t.RuledOut.Has(hazard.OtherStatement) && !t.Is(taint.Embedded) {
		return gap, true
	}
	gap, isSafe = t.RuledOut.InSQL(t.Quote)
	if !isSafe || t.Quote == 0 || t.RuledOut.Has(hazard.SQLSyntax) {
		return gap, isSafe
	}
	switch {
	case d == plainBackslash && t.Is(taint.Backslashed):
		gap.Passes = "It escapes a quotation mark with a backslash, which this database takes for a plain character."
	case d == escapingBackslash && t.Quote == '\'' && t.Is(taint.Doubled) && !t.RuledOut.Has(hazard.Backslash):
		gap.Passes = "It doubles quotation marks but not backslashes, so in this database a backslash before one ends the string."
	}
	return gap, gap.Passes == ""
}
