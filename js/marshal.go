package js

import "strconv"

// Every value is a json.Marshaler, in the notation of [JSONWriter.Value], and a fmt.Stringer.

// MarshalJSON implements json.Marshaler.
func (n nullish) MarshalJSON() ([]byte, error) { return []byte(Inspect(n)), nil }

func (n nullish) String() string { return n.Kind().String() }

// MarshalJSON implements json.Marshaler.
func (b Bool) MarshalJSON() ([]byte, error) { return []byte(Inspect(b)), nil }

func (b Bool) String() string { return strconv.FormatBool(bool(b)) }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) { return []byte(Inspect(n)), nil }

// MarshalJSON implements json.Marshaler.
func (s String) MarshalJSON() ([]byte, error) { return []byte(Inspect(s)), nil }

func (s String) String() string { return string(s) }

// MarshalJSON implements json.Marshaler.
func (a *Array) MarshalJSON() ([]byte, error) { return []byte(Inspect(a)), nil }

func (a *Array) String() string { return Inspect(a) }

// MarshalJSON implements json.Marshaler.
func (o *Object) MarshalJSON() ([]byte, error) { return []byte(Inspect(o)), nil }

func (o *Object) String() string { return Inspect(o) }

// MarshalJSON implements json.Marshaler.
func (e *Envelope) MarshalJSON() ([]byte, error) { return []byte(Inspect(e)), nil }

func (e *Envelope) String() string { return Inspect(e) }
