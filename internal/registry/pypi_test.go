package registry

import (
	"net/url"
	"testing"
)

func TestTheWheelThatLinuxInstallsIsRead(t *testing.T) {
	const pure, linux = "py3-none-any", "-manylinux_2_17_x86_64"
	for want, others := range map[string][]string{
		"cp312-cp312" + linux:   {pure, "cp39-cp39" + linux, "cp313-cp313t" + linux, "cp313-cp313-win_amd64"},
		"py3-none-linux_x86_64": {pure},
		pure:                    {"cp27-cp27mu" + linux, "pp310-pypy310_pp73" + linux, "cp312-abi3-musllinux_1_2_x86_64"},
	} {
		var all []distribution
		for _, tags := range append(others, want) {
			d, _ := distributionOf(link{Filename: "a-1.0-" + tags + ".whl", address: &url.URL{}}, "a")
			all = append(all, d)
		}
		if got, err := releaseAmong(all, Ref{}); got.File != "a-1.0-"+want+".whl" || len(got.OtherWheels) != len(others) {
			t.Errorf("%s: got %+v, %v", want, got, err)
		}
	}
}
