package engine

import "github.com/nlnwa/whatwg-url/url"

// parseURL returns the parts of a URL, after giving one part a new value if part names it. It
// returns nil if text is not a URL.
func parseURL(text string, base *string, part, value string) any {
	parser := url.NewParser(url.WithPathPercentEncodeSet(url.PathPercentEncodeSet.Set('^'))) // as the standard now has it
	u, err := parser.Parse(text)
	if base != nil {
		u, err = parser.ParseRef(*base, text)
	}
	if err != nil || base != nil && *base == "" {
		return nil
	}
	set := map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost,
		"hostname": u.SetHostname, "port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}[part]
	if set != nil {
		set(value)
	}
	return map[string]any{
		"href": u.Href(false), "protocol": u.Protocol(), "username": u.Username(), "password": u.Password(), "host": u.Host(),
		"hostname": u.Hostname(), "port": u.Port(), "pathname": u.Pathname(), "search": u.Search(), "hash": u.Hash(),
	}
}
