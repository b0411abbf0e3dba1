package python

import "github.com/toolfence/toolfence/internal/source/lang"

// The syntax parser cannot be stopped, and its recovery from errors takes time that grows with the square of the text.
func init() { Frontend.NewParser = lang.WithTrial(Language, Frontend.NewParser) }
