package js

// An EnvelopeKind says what an Envelope stands for. It is the first key of the envelope's form.
type EnvelopeKind string

// The envelopes of F-Val-Envelope, and HostCall, the result of F-Call on a described package.
const (
	AttrRef       EnvelopeKind = "__attrRef"
	Intrinsic     EnvelopeKind = "__intrinsic"
	Helper        EnvelopeKind = "__helper"
	Resource      EnvelopeKind = "__resource"
	CompositeStep EnvelopeKind = "__compositeStep"
	Symbol        EnvelopeKind = "__symbol"
	HostCall      EnvelopeKind = "__call"
)

// An Envelope denotes a value that only a host's code can give (F-Val-Envelope). It is a type of
// its own so that data with a key such as `__helper` cannot pass for one.
type Envelope struct {
	// Binding is the name by which references to its attributes know it, or "". It is not part of the form.
	Binding string
	// Uncomputed names the host's function or export whose result the envelope is, or is a member of,
	// if the form does not show what that result contains. It is not part of the form either.
	Uncomputed string

	form    Object
	summary Summary
}

// NewEnvelope returns the envelope whose form is `{[kind]: subject, ...rest}`. No key may be repeated or an index.
func NewEnvelope(kind EnvelopeKind, subject Value, rest ...Property) *Envelope {
	properties := append(append(make([]Property, 0, 1+len(rest)), Property{string(kind), subject}), rest...)
	e := &Envelope{form: Object{properties: properties, summary: newEmptySummary(KindObject)}}
	for _, p := range properties {
		e.form.summary.add(p.Key, p.Value)
	}
	e.summary = e.form.summary
	e.summary.Contents |= 1 << KindEnvelope
	return e
}

// NewOpaque returns a live value of a host whose code is not loaded. It is written out as an
// envelope, but its Summary counts it as KindLive, and as nothing else.
func NewOpaque(kind EnvelopeKind, subject Value, rest ...Property) *Envelope {
	e := NewEnvelope(kind, subject, rest...)
	e.summary.Contents = 1<<KindLive | opaqueContents
	return e
}

// Opaque reports whether e comes from NewOpaque.
func (e *Envelope) Opaque() bool { return !e.summary.Contents.Has(KindEnvelope) }

// Kind returns KindEnvelope.
func (*Envelope) Kind() Kind { return KindEnvelope }

// Denotes says what the envelope stands for.
func (e *Envelope) Denotes() EnvelopeKind { return EnvelopeKind(e.form.properties[0].Key) }

// Name returns the class, function or dotted chain that the envelope names. An AttrRef has none.
func (e *Envelope) Name() string {
	name, _ := e.form.properties[0].Value.(String)
	return string(name)
}

// Form returns the envelope as it is written out.
func (e *Envelope) Form() *Object { return &e.form }
