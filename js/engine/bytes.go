package engine

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding/unicode"
)

// encode returns the bytes of text, as Buffer.from does, with its lenience towards malformed text.
func (r *runtime) encode(value goja.Value, encoding string) goja.ArrayBuffer {
	text := r.toString(value)
	r.refuseMarkedText(text.String())
	if encoding == "utf8" {
		return r.vm.NewArrayBuffer([]byte(text.String()))
	}
	// The other encodings ignore the high byte of a unit.
	var data []byte
	for i := range text.Length() {
		if data = append(data, byte(text.CharAt(i))); encoding == "utf16le" {
			data = append(data, byte(text.CharAt(i)>>8))
		}
	}
	switch encoding {
	case "hex":
		data, _ = hex.AppendDecode(nil, data) // the bytes before a malformed pair
	case "base64", "base64url":
		data = decodeBase64(data)
	}
	return r.vm.NewArrayBuffer(data)
}

// decodeBase64 reads both alphabets, skips other characters, and ends at the first `=`.
func decodeBase64(text []byte) []byte {
	text, _, _ = bytes.Cut(text, []byte("="))
	digits := make([]byte, 0, len(text))
	for _, character := range text {
		if index := strings.IndexByte("+/-_", character); index >= 0 {
			digits = append(digits, "+/"[index%2])
		} else if lower := character | 0x20; lower >= 'a' && lower <= 'z' || character >= '0' && character <= '9' {
			digits = append(digits, character)
		}
	}
	data, _ := base64.RawStdEncoding.AppendDecode(nil, digits) // a single last digit is dropped
	return data
}

// decode returns the text of data, as Buffer's toString does.
func decode(data []byte, encoding string) any {
	var units []uint16
	switch encoding {
	case "hex":
		return hex.EncodeToString(data)
	case "base64":
		return base64.StdEncoding.EncodeToString(data)
	case "base64url":
		return base64.RawURLEncoding.EncodeToString(data)
	case "utf8":
		if utf8.Valid(data) {
			return string(data)
		}
		return string(must(unicode.UTF8.NewDecoder().Bytes(data))) // replaces malformed sequences as WHATWG does
	case "utf16le":
		for ; len(data) > 1; data = data[2:] {
			units = append(units, binary.LittleEndian.Uint16(data))
		}
	default:
		for _, unit := range data {
			if encoding == "ascii" {
				unit &= 0x7F
			}
			units = append(units, uint16(unit))
		}
	}
	return goja.StringFromUTF16(units)
}

// digest returns the hash of data, or its HMAC if there is a key.
func (r *runtime) digest(algorithm string, data []byte, key goja.Value) goja.ArrayBuffer {
	newHash, known := map[string]func() hash.Hash{
		"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	}[algorithm]
	if !known {
		r.denyAccess(fmt.Sprintf("the hash %q of node:crypto, which the engine lacks", algorithm))
	}
	h := newHash()
	if !goja.IsUndefined(key) {
		h = hmac.New(newHash, key.Export().([]byte))
	}
	h.Write(data)
	return r.vm.NewArrayBuffer(h.Sum(nil))
}
