// Package ranktable is a hash table from token to rank that is used straight from its bytes.
package ranktable

import "encoding/binary"

// A slot is 8 bytes: the top of the token's hash, then its rank plus one. Zero is an empty slot.
const (
	rankBits = 18
	slots    = 1 << rankBits
	rankMask = slots - 1
)

// Table is what Build returns. It is a string type so that it can be embedded without a copy.
type Table string

// Build makes the table of a vocabulary that is given in order of rank.
func Build(vocabulary []string) Table {
	data := make([]byte, slots*8)
	for rank, token := range vocabulary {
		sum := hash(token)
		at := sum & rankMask
		for binary.LittleEndian.Uint64(data[at*8:]) != 0 {
			at = (at + 1) & rankMask
		}
		binary.LittleEndian.PutUint64(data[at*8:], sum&^rankMask|uint64(rank+1))
	}
	return Table(data)
}

// Rank returns the rank of a token.
func (t Table) Rank(token string) (int32, bool) {
	sum := hash(token)
	for at := sum & rankMask; ; at = (at + 1) & rankMask {
		slot := binary.LittleEndian.Uint64([]byte(t[at*8 : at*8+8]))
		if slot == 0 {
			return 0, false
		}
		if slot&^rankMask == sum&^rankMask {
			return int32(slot&rankMask) - 1, true
		}
	}
}

func hash(token string) uint64 {
	sum := uint64(14695981039346656037)
	for i := range len(token) {
		sum = (sum ^ uint64(token[i])) * 1099511628211
	}
	sum = (sum ^ sum>>32) * 0x9e3779b97f4a7c15
	return sum ^ sum>>29
}
