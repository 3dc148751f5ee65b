package queries

// A Forest holds the explanation of every file that runs. Explanations that end alike share those
// steps, so its size is linear even where they are thousands of steps long.
type Forest struct {
	Steps []Step
	// Next has, for each step, the index of the following one, or -1 at a root cause.
	Next []int
	// First has, for each file that runs, the index of the first of Why's steps.
	First map[string]int
}

// Forest returns what Why gives for all files at once.
func (e *Explainer) Forest() Forest {
	forest := Forest{Steps: make([]Step, 0, len(e.first)), First: make(map[string]int, len(e.first))}
	links := make([]*link, 0, len(e.first))
	index := make(map[*link]int, len(e.first)+1)
	index[nil] = -1
	for _, file := range e.verdicts.Running() {
		first := e.findChain(file)
		for l := first; ; l = l.next {
			if _, known := index[l]; known {
				break
			}
			index[l] = len(links)
			links = append(links, l)
		}
		forest.First[file] = index[first]
	}
	for _, l := range links {
		forest.Steps = append(forest.Steps, e.newStep(l, e.findSite))
		forest.Next = append(forest.Next, index[l.next])
	}
	return forest
}
