package queries

import (
	"fmt"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/solver"
)

// The relations by which a policy reports. findingAt has the offending value in a sixth column.
const (
	findingRelation   = "finding"
	findingAtRelation = "findingAt"
	findingColumns    = "Rule, Severity, File, Subject, Message"
)

// The columns of both relations.
const (
	ruleColumn = iota
	severityColumn
	fileColumn
	subjectColumn
	messageColumn
	valueColumn
)

// Off is the severity, in an override, that drops a rule's findings.
const Off diagnostic.Severity = "off"

func validateSeverity(s diagnostic.Severity) error {
	if s != diagnostic.Error && s != diagnostic.Warning && s != diagnostic.Info {
		return fmt.Errorf("a severity is error, warning or info, not %q", string(s))
	}
	return nil
}

// A Policy is a Datalog file that derives finding(Rule, Severity, File, Subject, Message), or
// findingAt with the offending value as a sixth column.
type Policy struct {
	source solver.Source
	// heads has the first clause for each of the two relations, and rules that for each id that is written out.
	heads, rules map[string]solver.Position
	// computesRules says that some clause does not write its id out.
	computesRules bool
	// ownsEnvironment says that the policy has a relation of its own named environment.
	ownsEnvironment bool
}

// ParsePolicy reads a policy, and checks the form of its findings.
func ParsePolicy(source solver.Source) (*Policy, error) {
	outline, err := solver.ParseOutline(source)
	if err != nil {
		return nil, err
	}
	p := &Policy{source: source, heads: map[string]solver.Position{}, rules: map[string]solver.Position{}}
	for _, head := range outline.Heads {
		switch head.Relation {
		case findingRelation:
			err = p.addHead(head, valueColumn, findingColumns)
		case findingAtRelation:
			err = p.addHead(head, valueColumn+1, findingColumns+", V")
		case environmentRelation:
			p.ownsEnvironment = true
		}
		if err != nil {
			return nil, err
		}
	}
	if len(p.heads) == 0 {
		return nil, fmt.Errorf("%s is not a policy: it has no clause for finding(%s)", source.Name, findingColumns)
	}
	return p, nil
}

func (p *Policy) addHead(head solver.Head, arity int, columns string) error {
	if len(head.Args) != arity {
		return head.At.Errorf("%s has the columns %s", head.Relation, columns)
	}
	if severity, isConstant := head.Symbols[severityColumn]; isConstant {
		if err := validateSeverity(diagnostic.Severity(severity)); err != nil {
			return head.Args[severityColumn].Errorf("%v", err)
		}
	}
	recordFirstPosition(p.heads, head.Relation, head.At)
	if rule, isConstant := head.Symbols[ruleColumn]; isConstant {
		recordFirstPosition(p.rules, rule, head.At)
	} else {
		p.computesRules = true
	}
	return nil
}

func recordFirstPosition(positions map[string]solver.Position, name string, at solver.Location) {
	if _, known := positions[name]; !known {
		positions[name] = at.Position()
	}
}
