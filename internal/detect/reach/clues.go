package reach

// clue is wording that shows a capability. Its sequence is choices parted by " > ", and ^ marks where a
// name or summary begins, and where a name ends.
type clue struct {
	gives    Set
	sequence string
	gap      int
	unless   string
}

var terms = map[string]string{
	"run":      "run | runs | exec | execute | executes | executing | running | spawn | spawns | eval | evaluate | evaluates",
	"shell":    "shell | bash | zsh | powershell | terminal | cmd | subprocess | ssh | applescript | osascript",
	"language": "code | script | scripts | python | javascript | js | typescript | lua | ruby | snippet | notebook cell",
	"handle":   "read | reads | write | writes | edit | edits | create | creates | move | moves | copy | copies | rename | renames | delete | deletes | remove | removes | list | lists | search | searches | save | saves | append | appends | upload | uploads | download | downloads | open | opens | get | gets",
	"file":     "file | files | directory | directories | dir | folder | folders",
	"obtain":   "get | gets | read | reads | list | lists | fetch | fetches | retrieve | retrieves | reveal | reveals | return | returns | export | exports | dump | dumps | create | creates | rotate | rotates | set | sets | store | stores | update | updates | reset | resets | decrypt | decrypts",
	"secret":   "secret | secrets | password | passwords | credential | credentials | api key | api keys | apikey | access key | access keys | access token | access tokens | auth token | api token | private key | private keys | ssh key | ssh keys | keychain | seed phrase | mnemonic | environment variables | env vars",
	"destroy":  "delete | deletes | destroy | destroys | purge | purges | wipe | wipes | erase | erases | truncate | truncates | terminate | terminates | kill | kills | uninstall | uninstalls | revoke | revokes",
	"database": "sql | database | databases | postgres* | mysql | sqlite | mongodb | mongo | redis | bigquery | snowflake | clickhouse | dynamodb | cypher | elasticsearch | duckdb",
	"mail":     "email | emails | e mail | e mails | mail | gmail | smtp | imap | mailbox | inbox",
	"browser":  "browser | playwright | puppeteer | selenium | chromium | webdriver",
	"cloud":    "aws | s3 | ec2 | azure | gcp | gcloud | google cloud | kubernetes | k8s | kubectl | helm | terraform | pulumi | cloudflare | cloudformation | eks | gke | digitalocean | heroku | lambda function",
}

var nameClues = []clue{
	{Shell, "$run > $shell | command | commands | process", 12, "sql | redis | db | database"},
	{Shell, "^ shell ^ | ^ bash ^ | ^ exec ^ | ^ terminal ^ | ^ sh ^ | ^ cmd ^ | ^ powershell ^ | shell command | start process | kubectl exec | pod exec | pods exec | container exec", 0, ""},
	{Shell, "$shell | command > $run", 1, ""},
	{Code, "$run > $language", 12, "review | scan | analysis | status"},
	{Code, "^ eval ^ | repl | code interpreter | browser evaluate | puppeteer evaluate | playwright evaluate", 0, ""},
	{Code, "$language > exec | execute | eval | execution", 1, ""},
	{Credential, "$obtain > $secret | env ^", 14, "scanning | policy | alert | alerts"},
	{Credential, "^ printenv ^ | ^ print env ^", 0, ""},
	{Destructive, "$destroy | remove | drop | rm | rmdir | unlink | force push | factory reset", 0, "background | drag | drop down | get | list"},
	{File, "$handle > $file", 14, ""},
	{File, "filesystem | fs | ^ file | ^ directory | mkdir | ^ ls ^ | ^ cat ^ | ^ glob ^ | ^ grep ^", 0, ""},
	{Database, "$database | db | read query | write query | list tables | describe table | create table | drop table", 0, ""},
	{Network, "create | add | send | call | register > webhook", 8, ""},
	{Network, "http | curl | wget | scrape | crawl | web search | search web | ^ fetch ^ | download", 0, ""},
	{Network, "fetch | get | open | read | visit > url | urls | webpage | web page | website", 8, ""},
	{Mail, "$mail", 0, "validate | verify | address"},
	{Browser, "$browser", 0, ""},
	{Cloud, "$cloud", 0, ""},
}

var summaryClues = []clue{
	{Shell, "$run > $shell > command* | script* | session", 24, ""},
	{Shell, "$run > arbitrary command* | system command* | os command* | cli command* | a command | any command | commands on | command line", 14, "sql | redis | database"},
	{Code, "$run > arbitrary | python | javascript | js | typescript | lua | ruby | custom | the given | provided > code | script* | expression* | snippet*", 16, ""},
	{Code, "$run > code | javascript | a script", 1, "review | analysis | quality | scanning"},
	{Credential, "^ > $obtain > $secret", 18, "scanning | policy | using | with | requires"},
	{Destructive, "^ | permanently | irreversibly | forcefully | recursively > $destroy | remove | removes | drop | drops", 1, "background"},
	{File, "$handle > $file", 18, ""},
	{File, "file system | filesystem | on disk | to disk | from disk", 0, ""},
	{Database, "$run | query | queries | insert* | updates | connect* | table | tables | schema | collection* > $database", 30, ""},
	{Database, "sql query | sql queries | sql statement* | select query", 0, ""},
	{Network, "fetch* | download* | scrape* | crawl* | retriev* | read | reads | visit* | extract* > url | urls | webpage* | web page* | website* | internet", 40, ""},
	{Network, "http request* | web search | search the web | searches the web | search the internet | to a webhook", 0, ""},
	{Mail, "send* | read | reads | list | lists | search* | draft* | forward* | reply | replies | compose* > $mail", 20, "address | addresses"},
	{Browser, "$browser | current page | web page element", 0, ""},
	{Cloud, "$cloud", 0, ""},
}

var parameterClues = []clue{
	{Shell, "^ shell command ^ | ^ bash command ^ | ^ command line ^ | ^ shell ^ | ^ os command ^ | ^ system command ^ | ^ shell cmd ^ | ^ bash ^", 0, ""},
	{Shell, "^ command ^ | ^ cmd ^ | ^ commands ^ | ^ exec ^ > $shell | system command | os command", 60, "sql | redis"},
	{Code, "^ code ^ | ^ script ^ | ^ python code ^ | ^ js code ^ | ^ javascript ^ > to execute | to run | to be executed | to eval", 60, ""},
	{File, "^ file path ^ | ^ filepath ^ | ^ output path ^ | ^ input path ^ | ^ local path ^ | ^ directory ^ | ^ dir ^ | ^ output dir ^ | ^ file paths ^ | ^ output file ^", 0, ""},
	{File, "^ path ^ | ^ paths ^ > absolute | local | $file", 40, "repository | repo | commits"},
	{Database, "^ sql ^ | ^ sql query ^ | ^ connection string ^", 0, ""},
	{Database, "^ query ^ | ^ statement ^ > sql | cypher", 30, ""},
	{Network, "^ url ^ | ^ urls ^ | ^ webhook url ^ | ^ callback url ^ | ^ target url ^", 0, ""},
	{Mail, "^ bcc ^ | ^ cc ^", 0, "country"},
}
