package target

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/internal/source/tree"
)

func isSkillFile(path string) bool {
	_, err := os.Lstat(path)
	return err == nil && strings.EqualFold(filepath.Base(path), tree.SkillFile)
}
