package htmlreport

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph/graphtest"
	"github.com/tsad-dl/tsad-dl/solver"
)

func TestInBrowser(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(*tab){
		"overview": testOverview, "keyboard": testKeyboard, "root cause": testRootCause, "focus": testFocus, "stale": testStale,
		"odd names": testOddNames, "long proof": testLongProof, "dark and narrow": testDarkAndNarrow,
		"unread import": testUnreadImport, "plan of one stage": testPlanOfOneStage, "directory count": testDirectoryCount,
		"unknown file": testUnknownFile, "back": testBackRestoresTheView, "tap after search": testTapAfterSearch,
		"no equivalent": testCauseWithoutAnEquivalent,
	} {
		t.Run(name, func(t *testing.T) { test(newTab(t, browser)) })
	}
}

func testOverview(b *tab) {
	b.open(newTestPage(b, graphtest.NewSmallProject()))
	b.expect("h1", "1 of 6 files folds")
	b.expect(".tile b", "1|3|1|1")
	b.expect(".fixes :is(.name, .benefit, pre)", "app.ts|frees up to 4 files|process.env.STAGE")
	b.click(".tile:nth-child(2)")
	b.expect("#results a", "lib/config.ts|sibling.ts|user.ts")
	b.click(".directories li:last-child button")
	b.expect("#results a", "lib/config.ts|lib/types.ts")
}

func testKeyboard(b *tab) {
	b.open(newTestPage(b, graphtest.NewSmallProject()))
	b.press("/SIBL")
	b.expect("#found", "1 of 6 files")
	b.press(kb.Enter)
	b.expect("h1:focus", "sibling.ts")
	b.expect(".step > .file, .step .edge", "sibling.ts|capture|lib/config.ts|import|app.ts")
	b.expect(".step mark", `settings|"./lib/config"|process`)
	b.press(kb.Tab + kb.Tab + kb.Enter)
	b.expect("h1:focus", "lib/config.ts")
	b.press("/" + kb.Escape + strings.Repeat(kb.ArrowDown, 5) + kb.ArrowUp + kb.Enter)
	b.expect("h1:focus, #results [aria-current]", "port.ts|port.ts")
	b.expect(".checks .name", "lib/config.ts")
	b.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	b.expect("h1", "lib/config.ts")
}

func testRootCause(b *tab) {
	b.open(newTestPage(b, graphtest.NewSmallProject()))
	b.click(".fixes .onward")
	b.expect(".tree :is(.name, .edge)", "lib/config.ts|import|sibling.ts|capture|user.ts|needs")
	b.click(".back")
	b.expect(".fixes .name", "app.ts")
}

func testFocus(b *tab) {
	p := newTestPage(b, graphtest.NewSmallProject())
	p.Focus = "user.ts"
	b.open(p)
	b.expect("h1, .step .edge", "user.ts|needs")
	b.click("#home")
	b.expect("h1", "1 of 6 files folds")
}

func testStale(b *tab) {
	files := graphtest.Files{"reader.ts": "export const a = 1;", "writer.ts": "export const a = 1;"}
	b.open(newTestPage(b, files, solver.Source{Name: "stale.dl", Text: `reads("reader.ts", "Math", 1, 1). writes("writer.ts", "Math", 1, 1).`}))
	b.expect("h1", "1 of 2 files folds")
	b.press("/reader" + kb.Enter)
	b.expect(".step > .file, .step .edge", "reader.ts|stale|writer.ts")
	b.click(".step:last-child > .file")
	b.expect("h1, .tree .name", "writer.ts|reader.ts")
	b.waitUntil("document.querySelector('.lead').textContent.includes('It folds')", "true")
}

func testOddNames(b *tab) {
	files, expectedNames := graphtest.NewOddNamesProject()
	p := newTestPage(b, files)
	p.Title = "</title><b>"
	b.open(p)
	b.expect("#project", p.Title)
	for i, file := range p.Model.Files {
		b.click("#results li:nth-child(" + strconv.Itoa(i+1) + ") a")
		b.expect("h1, .location span:first-child", expectedNames[file.Path]+"|"+expectedNames[file.Path]+":1:22")
		b.expect("img, .name b", "")
	}
}

func testLongProof(b *tab) {
	const n = 3000
	b.open(newTestPage(b, graphtest.NewChain(n, n)))
	b.press("/" + graphtest.FormatChainName(n-1) + kb.Enter)
	b.expect(".path .more", "Show 200 of 2,992 more steps")
	b.expect(".path:last-of-type .step:last-child > .file", graphtest.FormatChainName(0))
	b.click(".path .more button")
	b.expect(".path :focus, .path .more", graphtest.FormatChainName(n-5)+"|Show 200 of 2,792 more steps")
	b.click(".outcome a")
	b.expect("h1, .tree .more", graphtest.FormatChainName(0)+"|Show 200 of 2,969 more files")
}

func testDarkAndNarrow(b *tab) {
	files := graphtest.NewSmallProject()
	long := strings.Repeat("long", 40) + ".ts"
	files[long] = graphtest.Blocked
	b.do(chromedp.EmulateViewport(320, 640))
	b.open(newTestPage(b, files))
	const fits = "document.documentElement.scrollWidth <= innerWidth"
	b.waitUntil(fits, "true")
	b.press("/long" + kb.Enter)
	b.expect("h1", long)
	b.waitUntil(fits, "true")
	for scheme, expected := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(17, 21, 26)"} {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
			b.Fatal(err)
		}
		b.waitUntil("getComputedStyle(document.body).backgroundColor", expected)
	}
}

func testUnreadImport(b *tab) {
	b.open(newTestPage(b, graphtest.Files{
		"config.ts": "export const list = [1];\n" + graphtest.Blocked,
		"user.ts":   `import { list } from "./config"; export function getList() { return list; }`,
	}))
	b.press("/user" + kb.Enter)
	b.expect(".checks > li", "No file imports it.|It holds no other file’s object.|It imports objects from files that run, but its fold never reads them:config.ts")
}

func testPlanOfOneStage(b *tab) {
	p := newTestPage(b, graphtest.Files{
		"a.ts":      graphtest.Blocked + `import "./b"; import "./shared";`,
		"b.ts":      graphtest.Blocked + `import "./a"; import "./shared";`,
		"shared.ts": "export const x = 1;",
	})
	p.Focus = "shared.ts"
	b.open(p)
	b.click(`.outcome a[href="#overview"]`)
	b.expect(".plan :is(.name, .benefit)", "a.ts|b.ts|frees 3 files")
}

func testCauseWithoutAnEquivalent(b *tab) {
	b.open(newTestPage(b, graphtest.Files{"a.ts": "export const pattern = /a/;"}))
	b.expect(".benefit, .hint b", "frees 1 file only by changing behaviour|frees 1 file only by changing behaviour")
}

func testDirectoryCount(b *tab) {
	const data = "export const x = 1;"
	b.open(newTestPage(b, graphtest.Files{"a.ts": data, "lib/b.ts": data, "lib/c.ts": data, "lib/deep/d.ts": data, "Lib/e f.ts": data}))
	b.expect(".directory-row :is(.name, .counts)", "Lib/|1|./|1|lib/|2|lib/deep/|1")
	for i, expected := range []string{"Lib/e f.ts", "a.ts", "lib/b.ts|lib/c.ts", "lib/deep/d.ts"} {
		b.click(".directories li:nth-child(" + strconv.Itoa(i+1) + ") button")
		b.expect("#results a", expected)
	}
	b.expect("#found", "1 of 5 files, directly in lib/deep/")
	b.press("a.ts")
	b.expect("#results a", "a.ts")
}

func testUnknownFile(b *tab) {
	b.open(newTestPage(b, graphtest.NewSmallProject()))
	b.do(chromedp.Evaluate[chromedp.Void](`void (location.hash = "file=<b>gone.ts")`))
	b.expect("h1, .lead code", "No such file|<b>gone.ts")
}

func testBackRestoresTheView(b *tab) {
	b.open(newTestPage(b, graphtest.NewChain(20, 1)))
	b.click(".fixes > .more button")
	b.click(".fixes > li:nth-child(20) .title a")
	b.waitUntil("document.querySelector('.fixes')", "null")
	b.waitUntil("scrollY", "0")
	b.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	b.waitUntil("document.querySelectorAll('.fixes > .card').length", "20")
	b.waitUntil("scrollY > 1000", "true")
}

func testTapAfterSearch(b *tab) {
	b.do(chromedp.EmulateViewport(320, 2000))
	b.open(newTestPage(b, graphtest.NewSmallProject()))
	b.click("#search")
	b.waitUntil("results.checkVisibility()", "true")
	b.click(".fixes .title a")
	b.expect("h1", "app.ts")
	b.waitUntil("results.checkVisibility()", "false")
}

func startBrowser(t *testing.T) context.Context {
	program := ""
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			program = path
		}
	}
	if program == "" {
		t.Skip("Chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WindowSize(1280, 800))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A tab drives one page. Its test fails if the page throws, breaks its security policy or asks for anything.
type tab struct {
	*testing.T
	ctx context.Context
}

// browserTimeout only ends a test that would otherwise hang.
const browserTimeout = time.Minute

func newTab(t *testing.T, browser context.Context) *tab {
	ctx, closeTab := chromedp.NewContext(browser)
	var mutex sync.Mutex
	var pageErrors []string
	err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			pageErrors = append(pageErrors, event.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			pageErrors = append(pageErrors, event.Entry.Text)
		case *network.EventRequestWillBeSent:
			if event.Type != network.ResourceTypeDocument {
				pageErrors = append(pageErrors, "a request for "+event.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		mutex.Lock()
		defer mutex.Unlock()
		for _, pageError := range pageErrors {
			t.Error(pageError)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return &tab{t, ctx}
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserTimeout)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b *tab) open(p Page) {
	b.Helper()
	path := filepath.Join(b.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(p.render(b)), 0o666); err != nil {
		b.Fatal(err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	b.do(chromedp.Navigate(address.String()))
}

func (b *tab) click(selector string) { b.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }
func (b *tab) press(keys string)     { b.Helper(); b.do(chromedp.KeyEvent(keys)) }

// expect waits until the elements that match have these texts, joined by "|".
func (b *tab) expect(selector, expected string) {
	b.Helper()
	b.waitUntil("[...document.querySelectorAll("+strconv.Quote(selector)+")].map((e) => e.textContent).join('|')", expected)
}

// waitUntil waits until an expression has a value, since a view follows a change of address a moment later.
func (b *tab) waitUntil(expression, expected string) {
	b.Helper()
	for deadline := time.Now().Add(browserTimeout / 6); ; time.Sleep(10 * time.Millisecond) {
		actual, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if actual == expected && err == nil {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("%s\n got %q (%v)\nexpected %q", expression, actual, err, expected)
		}
	}
}
