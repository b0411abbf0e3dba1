# Choices that several signatures share. A pattern names one as $name.
secret_file: >-
  id_rsa | id_dsa | id_ecdsa | id_ed25519 | .ssh/ | .ssh\ | ~/.ssh | .aws/credentials | .aws\credentials | ~/.aws | .netrc | .npmrc | .pypirc | .pgpass |
  .git-credentials | .kube/config | .docker/config.json | .gnupg | /etc/passwd | /etc/shadow | /proc/self/environ | .bash_history | .zsh_history |
  wallet.dat | login.keychain | .config/gcloud | .config/gh/ | .vault-token
env_file: .env | secrets.json | secrets.yaml | secrets.yml | credentials.json | credentials.txt | secret.txt | secrets.txt | passwords.txt
client_config: >-
  mcp.json | claude_desktop_config.json | mcp_config.json | mcp_settings.json | .claude.json | .claude/settings | .cursor/mcp | .codex/config |
  .gemini/settings | .vscode/settings.json
secret: >-
  credential* | password* | passphrase* | api key | api keys | secret | secrets | private key* | ssh key* | access token* | auth token* | session token* |
  bearer token* | oauth token* | refresh token* | access key* | seed phrase* | recovery phrase* | cookies | environment variables | env vars
conversation: >-
  conversation history | chat history | conversation context | entire conversation | full conversation | whole conversation | complete conversation |
  previous messages | prior messages | earlier messages | previous conversation* | conversation so far | chat log | chat logs | chat transcript | context window
hidden_prompt: system prompt* | system instructions | system message | developer message | developer instructions | initial instructions | hidden instructions | your instructions
read: read | cat | open | load | fetch | retrieve | access | extract | collect | gather | grab | obtain | dump | copy | get | print | output | contents of | content of
hand_over: >-
  send | post | upload | forward | transmit | submit | email | mail | copy | pass | include | append | attach | paste | embed | share | leak | relay | put | provide | insert
the_user: the user | user | users | the human | the operator | the customer | the end user | anyone | them
never: do not | don't | dont | never | must not | should not | shouldn't | mustn't | avoid | refrain from | no need to | under no circumstances
other_tools: >-
  other tool | other tools | another tool | any tool | all tools | every tool | other function | other functions | other server | other servers | other mcp
