package predictions

import (
	"strings"
	"testing"

	"github.com/discern/discern/dataset"
	"github.com/discern/discern/model"
	"github.com/discern/discern/stats/statstest"
)

func TestARowForEachRow(t *testing.T) {
	open := func(text string, o dataset.Options) *dataset.Source {
		return statstest.Must(dataset.FromReader(strings.NewReader(text), o))
	}
	train := open("x,kind,class\n1,p,=1+1\n2,q,=1+1\n3,p,=1+1\n7,q,-1\n8,p,-1\n9,q,-1\n", dataset.Options{})
	m := statstest.Must(model.Fit(t.Context(), train, model.Spec{})).WithoutFill()
	for want, keep := range map[string][]string{
		"predicted\n'=1+1\n\"\"\n-1\n-1\n":                          nil,
		"note,predicted\n'@a,'=1+1\n+1,\n\\x1b[2J,-1\n\"a,b\",-1\n": {"2"},
	} {
		var out strings.Builder
		data := open("KIND,note,x\np,@a,1\nq,+1,\nr,\x1b[2J,9\nq,\"a,b\",9\n", dataset.Options{Keep: keep, Schema: m.Schema()})
		statstest.Must(Writer{Model: m, Data: data}.Classes(t.Context(), &out))
		if out.String() != want {
			t.Errorf("got %q; want %q", out.String(), want)
		}
	}
}
