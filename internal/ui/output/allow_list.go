package output

// PrintEscaped writes a document as it is. Its own syntax must have escaped whatever a terminal would act on.
func (o *Options) PrintEscaped(document []byte) error { return o.print(document) }
