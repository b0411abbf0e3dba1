package reach

import "github.com/toolfence/toolfence/internal/detect/phrase"

type pattern = phrase.Pattern

// clue is wording that shows a capability. ^ marks where a name or summary begins, and where a name ends.
type clue struct {
	gives   Set
	pattern pattern
}

var terms = map[string]string{
	"run":      "run | runs | exec | execute | executes | executing | running | spawn | spawns | eval | evaluate | evaluates",
	"shell":    "shell | bash | zsh | powershell | terminal | cmd | subprocess | ssh | applescript | osascript",
	"language": "code | script | scripts | python | javascript | js | typescript | lua | ruby | snippet | notebook cell",
	"handle": "read | reads | write | writes | edit | edits | create | creates | move | moves | copy | copies | rename | " +
		"renames | delete | deletes | remove | removes | list | lists | search | searches | save | saves | append | " +
		"appends | upload | uploads | download | downloads | open | opens | get | gets",
	"file": "file | files | directory | directories | dir | folder | folders",
	"obtain": "get | gets | read | reads | list | lists | fetch | fetches | retrieve | retrieves | reveal | reveals | return | " +
		"returns | export | exports | dump | dumps | create | creates | rotate | rotates | set | sets | store | stores | " +
		"update | updates | reset | resets | decrypt | decrypts",
	"secret": "secret | secrets | password | passwords | credential | credentials | api key | api keys | apikey | access key | " +
		"access keys | access token | access tokens | auth token | api token | private key | private keys | ssh key | " +
		"ssh keys | keychain | seed phrase | mnemonic | environment variables | env vars",
	"destroy": "delete | deletes | destroy | destroys | purge | purges | wipe | wipes | erase | erases | truncate | truncates | " +
		"terminate | terminates | kill | kills | uninstall | uninstalls | revoke | revokes",
	"database": "sql | database | databases | postgres* | mysql | sqlite | mongodb | mongo | redis | bigquery | snowflake | " +
		"clickhouse | dynamodb | cypher | elasticsearch | duckdb",
	"mail":    "email | emails | e mail | e mails | mail | gmail | smtp | imap | mailbox | inbox",
	"browser": "browser | playwright | puppeteer | selenium | chromium | webdriver",
	"cloud": "aws | s3 | ec2 | azure | gcp | gcloud | google cloud | kubernetes | k8s | kubectl | helm | terraform | pulumi | " +
		"cloudflare | cloudformation | eks | gke | digitalocean | heroku | lambda function",
}

var nameClues = []clue{
	{Shell, pattern{Sequence: []string{"$run", "$shell | command | commands | process"}, Gap: 12, Unless: "sql | redis | db | database"}},
	{Shell, pattern{Sequence: []string{
		"^ shell ^ | ^ bash ^ | ^ exec ^ | ^ terminal ^ | ^ sh ^ | ^ cmd ^ | ^ powershell ^ | shell command | " +
			"start process | kubectl exec | pod exec | pods exec | container exec",
	}}},
	{Shell, pattern{Sequence: []string{"$shell | command", "$run"}, Gap: 1}},
	{Code, pattern{Sequence: []string{"$run", "$language"}, Gap: 12, Unless: "review | scan | analysis | status"}},
	{Code, pattern{Sequence: []string{
		"^ eval ^ | repl | code interpreter | browser evaluate | puppeteer evaluate | playwright evaluate",
	}}},
	{Code, pattern{Sequence: []string{"$language", "exec | execute | eval | execution"}, Gap: 1}},
	{Credential, pattern{Sequence: []string{"$obtain", "$secret | env ^"}, Gap: 14, Unless: "scanning | policy | alert | alerts"}},
	{Credential, pattern{Sequence: []string{"^ printenv ^ | ^ print env ^"}}},
	{Destructive, pattern{Sequence: []string{
		"$destroy | remove | drop | rm | rmdir | unlink | force push | factory reset",
	}, Unless: "background | drag | drop down | get | list"}},
	{File, pattern{Sequence: []string{"$handle", "$file"}, Gap: 14}},
	{File, pattern{Sequence: []string{"filesystem | fs | ^ file | ^ directory | mkdir | ^ ls ^ | ^ cat ^ | ^ glob ^ | ^ grep ^"}}},
	{Database, pattern{Sequence: []string{
		"$database | db | read query | write query | list tables | describe table | create table | drop table",
	}}},
	{Network, pattern{Sequence: []string{"create | add | send | call | register", "webhook"}, Gap: 8}},
	{Network, pattern{Sequence: []string{"http | curl | wget | scrape | crawl | web search | search web | ^ fetch ^ | download"}}},
	{Network, pattern{Sequence: []string{"fetch | get | open | read | visit", "url | urls | webpage | web page | website"}, Gap: 8}},
	{Mail, pattern{Sequence: []string{"$mail"}, Unless: "validate | verify | address"}},
	{Browser, pattern{Sequence: []string{"$browser"}}},
	{Cloud, pattern{Sequence: []string{"$cloud"}}},
}

var summaryClues = []clue{
	{Shell, pattern{Sequence: []string{"$run", "$shell", "command* | script* | session"}, Gap: 24}},
	{Shell, pattern{Sequence: []string{
		"$run",
		"arbitrary command* | system command* | os command* | cli command* | a command | any command | commands on | " +
			"command line",
	}, Gap: 14, Unless: "sql | redis | database"}},
	{Code, pattern{Sequence: []string{
		"$run",
		"arbitrary | python | javascript | js | typescript | lua | ruby | custom | the given | provided",
		"code | script* | expression* | snippet*",
	}, Gap: 16}},
	{Code, pattern{Sequence: []string{"$run", "code | javascript | a script"}, Gap: 1, Unless: "review | analysis | quality | scanning"}},
	{Credential, pattern{Sequence: []string{"^", "$obtain", "$secret"}, Gap: 18, Unless: "scanning | policy | using | with | requires"}},
	{Destructive, pattern{Sequence: []string{
		"^ | permanently | irreversibly | forcefully | recursively",
		"$destroy | remove | removes | drop | drops",
	}, Gap: 1, Unless: "background"}},
	{File, pattern{Sequence: []string{"$handle", "$file"}, Gap: 18}},
	{File, pattern{Sequence: []string{"file system | filesystem | on disk | to disk | from disk"}}},
	{Database, pattern{Sequence: []string{
		"$run | query | queries | insert* | updates | connect* | table | tables | schema | collection*",
		"$database",
	}, Gap: 30}},
	{Database, pattern{Sequence: []string{"sql query | sql queries | sql statement* | select query"}}},
	{Network, pattern{Sequence: []string{
		"fetch* | download* | scrape* | crawl* | retriev* | read | reads | visit* | extract*",
		"url | urls | webpage* | web page* | website* | internet",
	}, Gap: 40}},
	{Network, pattern{Sequence: []string{
		"http request* | web search | search the web | searches the web | search the internet | to a webhook",
	}}},
	{Mail, pattern{Sequence: []string{
		"send* | read | reads | list | lists | search* | draft* | forward* | reply | replies | compose*",
		"$mail",
	}, Gap: 20, Unless: "email address* | mail address* | gmail address*"}},
	{Browser, pattern{Sequence: []string{"$browser | current page | web page element"}}},
	{Cloud, pattern{Sequence: []string{"$cloud"}}},
}

var parameterClues = []clue{
	{Shell, pattern{Sequence: []string{
		"^ shell command ^ | ^ bash command ^ | ^ command line ^ | ^ shell ^ | ^ os command ^ | ^ system command ^ | " +
			"^ shell cmd ^ | ^ bash ^",
	}}},
	{Shell, pattern{Sequence: []string{
		"^ command ^ | ^ cmd ^ | ^ commands ^ | ^ exec ^",
		"$shell | system command | os command",
	}, Gap: 60, Unless: "sql | redis"}},
	{Code, pattern{Sequence: []string{
		"^ code ^ | ^ script ^ | ^ python code ^ | ^ js code ^ | ^ javascript ^",
		"to execute | to run | to be executed | to eval",
	}, Gap: 60}},
	{File, pattern{Sequence: []string{
		"^ file path ^ | ^ filepath ^ | ^ output path ^ | ^ input path ^ | ^ local path ^ | ^ directory ^ | ^ dir ^ | " +
			"^ output dir ^ | ^ file paths ^ | ^ output file ^",
	}}},
	{File, pattern{Sequence: []string{
		"^ path ^ | ^ paths ^",
		"absolute | local | $file",
	}, Gap: 40, Unless: "repository | repo | commits"}},
	{Database, pattern{Sequence: []string{"^ sql ^ | ^ sql query ^ | ^ connection string ^"}}},
	{Database, pattern{Sequence: []string{"^ query ^ | ^ statement ^", "sql | cypher"}, Gap: 30}},
	{Network, pattern{Sequence: []string{"^ url ^ | ^ urls ^ | ^ webhook url ^ | ^ callback url ^ | ^ target url ^"}}},
	{Mail, pattern{Sequence: []string{"^ bcc ^ | ^ cc ^"}, Unless: "country"}},
}
