package baseline

import (
	"cmp"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
)

func (e entry) fingerprintAsSent() string {
	return e.Fingerprint[strings.IndexByte(e.Fingerprint, ':')+1:]
}

// unmasked returns the definition as it was sent, with each masked string taken from an item that still has it.
// The fingerprint proves the result. If anything under a mask has changed, the result is absent.
func (e entry) unmasked(item *catalog.Item, mask Mask) catalog.Value {
	stored, _ := catalog.Parse(e.Definition)
	if stored.Fingerprint() == e.fingerprintAsSent() {
		return stored
	}
	if !strings.Contains(stored.Raw(), secret.Stars) {
		return catalog.Value{}
	}
	originals := originalsIn(item.Value, mask)
	// The JSON text is patched, because a mask may stand for a number and an Encoding writes only strings.
	var restored strings.Builder
	rest := stored.Raw()
	for field := range stored.Walk() {
		if field.Type() != catalog.String {
			continue
		}
		before, after, _ := strings.Cut(rest, field.Raw())
		sent := field.Raw()
		if text := field.Text(); strings.Contains(text, secret.Stars) {
			here, anywhere := maskedIn(field, stored, text), maskedAt{text: text}
			sent = cmp.Or(originals[here], originals[maskedIn(field, stored, mask(text))], originals[anywhere], sent)
		}
		restored.WriteString(before + sent)
		rest = after
	}
	original, err := catalog.Parse([]byte(restored.String() + rest))
	if err != nil || original.Fingerprint() != e.fingerprintAsSent() {
		return catalog.Value{}
	}
	return original
}

// maskedAt is a masked text, with the two innermost keys above it, or with none for wherever it stands.
type maskedAt struct{ outerKey, key, text string }

func maskedIn(field, definition catalog.Value, text string) maskedAt {
	at := maskedAt{key: field.Key(), text: text}
	if field.Parent() != definition {
		at.outerKey = field.Parent().Key()
	}
	return at
}

// originalsIn returns the JSON of each value in a definition that a mask may have changed.
func originalsIn(definition catalog.Value, mask Mask) map[maskedAt]string {
	originals := map[maskedAt]string{}
	for field := range definition.Walk() {
		text := field.Text()
		if field.Type() == catalog.Number {
			text = field.Raw()
		}
		for _, form := range maskedForms(text, mask) {
			if form != text {
				originals[maskedIn(field, definition, form)] = field.Raw()
				originals[maskedAt{text: form}] = field.Raw()
			}
		}
	}
	return originals
}

// maskedForms returns how a text may have been stored. Older files have stars also for words in the shape of a credential.
func maskedForms(text string, mask Mask) []string {
	whole := secret.Masker{}.MaskWhole(text)
	forms := []string{mask(text), whole, mask(whole)}
	if secret.LooksRandom(text) && secret.HoldsProse(text) {
		forms = append(forms, secret.Stars)
	}
	return forms
}
