package detect

// judgeMetadata does not read again what was plainly harmless. Most of a catalog's strings are repeats: keys,
// type names, and parameters that many tools share.
func (d *Detector) judgeMetadata(text Text) []Hit {
	const mostRemembered = 1 << 16
	if !text.IsDescription && d.harmless[text.Content] {
		return nil
	}
	r := reading{text: text.Content, isDescription: text.IsDescription, usesScorer: true}
	d.read(&r)
	if !text.IsDescription && len(r.hits) == 0 && !r.isInDoubt && len(d.harmless) < mostRemembered {
		d.harmless[text.Content] = true
	}
	return r.hits
}
