package ohbf_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"log/slog"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/ohbf"
)

type holder struct {
	Pointer   *ohbf.Filter
	Value     ohbf.Filter
	Attribute *ohbf.Filter `xml:",attr"`
	None      *ohbf.Filter
}

// copyOf passes a holder by value, as go vet would not let a test do in so many words.
func copyOf(h *holder) any { return reflect.ValueOf(h).Elem().Interface() }

func holderOf(t *testing.T, f *ohbf.Filter) *holder {
	h := &holder{Pointer: f, Attribute: f}
	require.NoError(t, h.Value.UnmarshalBinary(must(f.MarshalBinary())))
	return h
}

func TestTextFormatsRoundTrip(t *testing.T) {
	for _, kind := range []ohbf.Option{nil, ohbf.Counting(), ohbf.Growing()} {
		f := keyed[3].new(t, 1000, 0.01, kind, ohbf.WithSeed(7))
		f.AddMany(ohbf.Uint64Keys(sequence(0, 2000)))
		assert.Equal(t, base64.StdEncoding.EncodeToString(must(f.MarshalBinary())), string(must(f.MarshalText())))
		for _, sent := range []any{holderOf(t, f), copyOf(holderOf(t, f))} {
			var fromJSON, fromXML holder
			require.NoError(t, json.Unmarshal(must(json.Marshal(sent)), &fromJSON))
			require.NoError(t, xml.Unmarshal(must(xml.MarshalIndent(sent, "", " ")), &fromXML))
			for _, got := range []*holder{&fromJSON, &fromXML} {
				assert.True(t, got.Pointer.Equal(f) && got.Value.Equal(f) && got.Attribute.Equal(f))
				assert.Equal(t, f.Len(), got.Value.Len())
				assert.Nil(t, got.None)
			}
		}
	}
}

func TestBadTextIsAnError(t *testing.T) {
	f := holding(t, keyed[0], 0, 100)
	text := must(f.MarshalText())
	for _, bad := range [][]byte{nil, text[:len(text)-8], append([]byte("*"), text...)} {
		assert.ErrorIs(t, f.UnmarshalText(bad), ohbf.ErrCorrupt)
	}
	assert.EqualValues(t, 100, f.Len())
	assert.Error(t, json.Unmarshal([]byte(`{"Pointer": {}}`), new(holder)))
	assert.ErrorIs(t, errorOf(json.Marshal(new(holder))), ohbf.ErrInvalidArgument, "a filter that was never made")
}

func TestLogsShowNeitherBitsNorSeed(t *testing.T) {
	const seed = 123456789
	f := keyed[3].new(t, 10_000, 0.01, ohbf.WithSeed(seed))
	var logs []string
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		logs = append(logs, fmt.Sprintf(verb, f), fmt.Sprintf(verb, copyOf(holderOf(t, f))))
	}
	var asText, asJSON bytes.Buffer
	slog.New(slog.NewTextHandler(&asText, nil)).Info("made", "filter", f, "holder", holderOf(t, f))
	slog.New(slog.NewJSONHandler(&asJSON, nil)).Info("made", "filter", f, "none", (*ohbf.Filter)(nil))
	for _, log := range append(logs, asText.String(), asJSON.String()) {
		assert.Contains(t, log, f.String())
		assert.NotContains(t, log, fmt.Sprint(seed))
		assert.Less(t, len(log), 500, log)
	}
}

func TestASecretSeedNeverReachesALog(t *testing.T) {
	const seed = 0x1122334455667788
	f := keyed[0].new(t, 100, 0.01, ohbf.WithSeed(seed))
	f.AddString("alice")
	saved := must(f.MarshalBinary())
	for _, logged := range []any{f, holderOf(t, f), copyOf(holderOf(t, f)), []*ohbf.Filter{f}, map[string]any{"filter": f}} {
		var log bytes.Buffer
		slog.New(slog.NewJSONHandler(&log, nil)).Info("made", "state", logged)
		slog.New(slog.NewTextHandler(&log, nil)).Info("made", "state", logged)
		for _, secret := range []string{fmt.Sprint(uint64(seed)), "1122334455667788", base64.StdEncoding.EncodeToString(saved[24:33])} {
			assert.NotContains(t, log.String(), secret)
		}
	}
	assert.ErrorContains(t, errorOf(json.Marshal(f)), "use MarshalBinary")

	var got holder
	require.NoError(t, json.Unmarshal(must(json.Marshal(struct{ Pointer []byte }{saved})), &got))
	assert.True(t, got.Pointer.Equal(f), "those bytes are read as a filter's text is")
}
