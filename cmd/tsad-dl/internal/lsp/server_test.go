package lsp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tsad-dl/tsad-dl/queries/project"
)

type files = map[string]string

const (
	blockedSource = "export const stage = process.env.STAGE;\n"
	foldedSource  = "export const stage = \"dev\";\n"
	blocker       = "0:21-0:28 F-Eval-Ident"
)

func TestLifecycle(t *testing.T) {
	c := startServer(t, nil, Options{})
	c.openText("early.ts", blockedSource)
	c.expectError("textDocument/hover", nil, jsonrpc2.ServerNotInitialized)
	c.call("initialize", object{"rootUri": nil, "capabilities": object{}}, nil)
	c.expectError("initialize", object{}, jsonrpc2.InvalidRequest)
	c.expectError("textDocument/hover", object{"position": "here"}, jsonrpc2.InvalidParams)
	c.notify("$/unknown", nil)
	c.notify("$/cancelRequest", object{"id": "unknown"})
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:1", "version": 1, "text": blockedSource}})
	c.setText("unopened.ts", blockedSource)
	c.expectHover("unopened.ts", 0, 14, "")
	c.expectDiagnostics("early.ts", "not published")
	c.call("shutdown", nil, nil)
	c.expectError("textDocument/hover", nil, jsonrpc2.InvalidRequest)
	c.notify("exit", nil)
	c.check(<-c.exitError)
}

func TestExitWithoutShutdown(t *testing.T) {
	for _, end := range []func(*testClient){func(c *testClient) { c.notify("exit", nil) }, func(c *testClient) { c.check(c.input.Close()) }} {
		c := startSession(t, nil, Options{})
		end(c)
		if err := <-c.exitError; !errors.Is(err, ErrNoShutdown) {
			t.Errorf("Serve returns %v, expected ErrNoShutdown", err)
		}
	}
}

func TestMalformedMessageKeepsTheSession(t *testing.T) {
	c := startSession(t, files{"a.ts": blockedSource}, Options{})
	_, err := fmt.Fprint(c.input, "Content-Length: 5\r\n\r\n{\"a\":")
	c.check(err)
	if code := c.receiveResponse(nil); code != jsonrpc2.ParseError {
		t.Errorf("the code is %d, expected a parse error", code)
	}
	c.open("a.ts")
	c.expectDiagnostics("a.ts", blocker)
}

func TestCancellation(t *testing.T) {
	isReleased := make(chan struct{})
	c := startServer(t, files{"a.ts": foldedSource, "policy.dl": replicasPolicy}, Options{PolicyFiles: []string{"policy.dl"}, ReadText: func(string) (string, error) {
		<-isReleased
		return replicasPolicy, nil
	}})
	c.call("initialize", object{"rootUri": c.getURI("")}, nil)
	c.open("a.ts")
	c.sendRequest("textDocument/hover", object{"textDocument": c.getIdentifier("a.ts"), "position": newPosition(0, 14)})
	c.notify("$/cancelRequest", object{"id": c.lastID})
	c.notify("$/unknown", nil) // the pipe has no buffer, so the cancellation has been read
	close(isReleased)
	if code := c.receiveResponse(nil); code != protocol.CodeRequestCancelled {
		t.Errorf("the code is %d, expected a cancellation", code)
	}
	c.expectHover("a.ts", 0, 14, `stage = "dev"`)
}

func TestTaintIsShownAtImports(t *testing.T) {
	c := startSession(t, files{
		"app.ts":     blockedSource + "import { settings, port } from \"./config\";\nexport const all = [settings, port];",
		"config.ts":  "export const settings = {};\nexport const port = 80;",
		"sibling.ts": "import { settings } from \"./config\";\nexport const mine = { settings };",
		"user.ts":    "import { stage } from \"./app\";\nexport const name = stage;",
		"port.ts":    "import { port } from \"./config\";\nexport const next = port + 1;",
		"types.ts":   "export type Port = number;",
	}, Options{})
	names := []string{"app.ts", "config.ts", "sibling.ts", "user.ts", "port.ts", "types.ts"}
	c.open(names...)
	const root, appImport = " < app.ts:0:21-0:28", " < app.ts:1:31-1:41"
	c.expectDiagnostics("app.ts", blocker, "1:0-1:42 F-Succ"+root)
	c.expectDiagnostics("config.ts", "0:13-0:21 F-Succ"+appImport+root)
	c.expectDiagnostics("sibling.ts", "0:0-0:36 F-Succ < sibling.ts:0:9-0:17"+appImport+root)
	c.expectDiagnostics("user.ts", "0:0-0:30 F-Import < user.ts:1:20-1:25"+root)
	c.expectDiagnostics("port.ts")
	c.expectDiagnostics("types.ts")
	c.expectHover("config.ts", 0, 14, "")
	c.expectHover("port.ts", 1, 21, "port = 80")

	c.change("app.ts", newEdit(0, 21, 0, 38, `"dev"`))
	for _, name := range names {
		c.expectDiagnostics(name)
	}
	c.close("app.ts")
	c.expectDiagnostics("app.ts")
	c.expectDiagnostics("config.ts", "0:13-0:21 F-Succ"+appImport+root)
}

func TestLongChainEndsInItsRootCause(t *testing.T) {
	chain := files{"0.ts": blockedSource}
	for i := range 100 {
		chain[fmt.Sprint(i+1, ".ts")] = fmt.Sprintf("import { stage as previous } from './%d'; export const stage = previous;", i)
	}
	c := startSession(t, chain, Options{})
	c.open("100.ts")
	c.expectHover("100.ts", 0, 0, "")
	if actual := c.formatDiagnostics("100.ts"); strings.Count(actual, "<") != 25 || !strings.HasSuffix(actual, "< 0.ts:0:21-0:28") {
		t.Errorf("the diagnostics are %s", actual)
	}
}

func TestPositionsAreThoseOfTheBuffer(t *testing.T) {
	for name, test := range map[string]struct {
		prefix          string
		line, character int
	}{
		"UTF-16":         {"/* é😀 */ ", 0, 10},
		"CRLF":           {"// a\r\n\r\n", 2, 0},
		"CR":             {"// a\r", 1, 0},
		"BOM":            {"\ufeff", 0, 1},
		"line separator": {"/* \u2028 */", 0, 7},
	} {
		t.Run(name, func(t *testing.T) {
			const file = "a b/@é+%20#.ts"
			c := startSession(t, files{file: test.prefix + blockedSource}, Options{})
			c.open(file)
			line, start := test.line, test.character+21
			c.expectDiagnostics(file, fmt.Sprintf("%d:%d-%d:%d F-Eval-Ident", line, start, line, start+7))
			c.change(file, newEdit(line, start, line, 1000, `"😀" + ;`), newEdit(line, start+7, line, start+7, "1"))
			c.expectDiagnostics(file)
			c.expectHover(file, line, start-4, `stage = "😀1"`)
		})
	}
}

func TestLastGoodResultIsKeptWhileAFileDoesNotParse(t *testing.T) {
	c := startSession(t, files{"lib.ts": "export const port = 80;\n", "user.ts": "import { port } from './lib';\nexport const next = port + 1;", "blocked.ts": blockedSource}, Options{})
	c.open("lib.ts", "user.ts", "blocked.ts")
	c.setText("lib.ts", "export const port = 81;\n")
	c.expectHover("user.ts", 1, 14, "next = 82")
	const broken = "const = ;\nexport const port = 81;\n"
	c.setText("lib.ts", broken)
	c.writeFile("lib.ts", broken)
	c.notify("textDocument/didSave", object{"textDocument": c.getIdentifier("lib.ts")})
	c.expectDiagnostics("lib.ts", "0:6-0:7 X-Syntax")
	c.expectDiagnostics("user.ts")
	c.expectHover("lib.ts", 1, 14, "port = 81")
	c.expectHover("lib.ts", 0, 2, "")
	c.expectHover("user.ts", 1, 14, "next = 82")

	c.change("blocked.ts", newEdit(0, 0, 0, 0, ")\n"))
	c.expectDiagnostics("blocked.ts", "0:0-0:1 X-Syntax", "1:21-1:28 F-Eval-Ident")
	c.setText("lib.ts", "export const port = 90;\n")
	c.expectDiagnostics("lib.ts")
	c.expectHover("user.ts", 1, 14, "next = 91")
}

func TestHover(t *testing.T) {
	c := startSession(t, files{
		"lib.ts": "export const limits = { memory: 1024, 'a b': [1, 2] };\nexport const double = (n: number) => n * 2;",
		"a.ts": `import { limits as base, double } from "./lib";
import * as lib from "./lib";
const factor = 3;
export const api = { size: double(base.memory), list: [0, factor * 2, ...base["a b"], 9], factor } as const;
export default lib.limits["a b"][1];
export { limits as again } from "./lib";`,
		"large.ts": "export const list = [" + strings.Repeat("'0123456789', ", 5000) + "];",
	}, Options{})
	c.open("a.ts", "large.ts")
	const limits = `{ "memory": 1024, "a b": [ 1, 2 ] }`
	for position, expected := range map[testPosition]string{
		{0, 10}: "base = " + limits,
		{0, 26}: "",
		{2, 7}:  "factor = 3",
		{3, 2}:  "",
		{3, 22}: "api.size = 2048",
		{3, 28}: "api.size = 2048",
		{3, 40}: "base.memory = 1024",
		{3, 67}: "api.list[1] = 6",
		{3, 86}: "api.list = [ 0, 6, 1, 2, 9 ]",
		{3, 91}: "factor = 3",
		{4, 33}: `lib.limits["a b"][1] = 2`,
		{5, 20}: "again = " + limits,
		{99, 0}: "",
	} {
		c.expectHover("a.ts", position.Line, position.Character, expected)
	}
	if hover := c.hover("large.ts", 0, 14); len(hover) > 2*maxHoverSize || !strings.HasSuffix(hover, `"0123456789", … ]`) {
		t.Errorf("the hover of a large value is %s", hover)
	}
}

func TestEachFileHasItsProject(t *testing.T) {
	const user = "import { stage } from '@stage';\nexport const name = stage;"
	const tsconfig = `{"compilerOptions": {"paths": {"@stage": ["%s"]}}}`
	c := startSession(t, files{
		"package.json":    `{"type": "module"}`,
		"shared/stage.ts": foldedSource,
		"a/tsconfig.json": fmt.Sprintf(tsconfig, "../shared/stage.ts"), "a/src/user.ts": user,
		"b/tsconfig.json": fmt.Sprintf(tsconfig, "./stage.ts"), "b/user.ts": user, "b/stage.ts": "export const stage = 'b';",
	}, Options{})
	c.open("a/src/user.ts", "b/user.ts", "shared/stage.ts")
	c.expectHover("a/src/user.ts", 1, 14, `name = "dev"`)
	c.setText("shared/stage.ts", blockedSource)
	c.expectDiagnostics("a/src/user.ts", "0:0-0:31 F-Import < a/src/user.ts:1:20-1:25 < shared/stage.ts:0:21-0:28")
	c.expectHover("b/user.ts", 1, 14, `name = "b"`)

	c.writeFile("b/tsconfig.json", "{")
	c.waitForDiagnostics("b/user.ts", "0:0-0:0")
	c.writeFile("b/tsconfig.json", fmt.Sprintf(tsconfig, "./stage.ts"))
	c.waitForDiagnostics("b/user.ts", "")
}

func TestProjectDirectoryExcludesImportersAboveIt(t *testing.T) {
	c := startSession(t, files{"main.ts": blockedSource + "import './config/a';", "config/a.ts": foldedSource}, Options{ProjectDirectories: []string{"config"}})
	c.open("config/a.ts")
	c.expectDiagnostics("config/a.ts")
}

func TestChangesOnDisk(t *testing.T) {
	c := startSession(t, files{"user.ts": "import { stage } from './new/lib';\nexport const name = stage;"}, Options{})
	c.open("user.ts")
	c.expectHover("user.ts", 1, 14, "")
	c.openText("new/lib.ts", foldedSource)
	c.expectHover("user.ts", 1, 14, `name = "dev"`)
	c.close("new/lib.ts")
	c.expectHover("user.ts", 1, 14, "")

	c.writeFile("new/lib.ts", foldedSource)
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.getURI("new/lib.ts"), "type": 1}}})
	c.expectDiagnostics("user.ts")
	c.writeFile("new/lib.ts", blockedSource)
	c.waitForDiagnostics("user.ts", "0:0-0:34 F-Import < user.ts:1:20-1:25 < new/lib.ts:0:21-0:28")
}

func TestSymbolicLinksKeepTheClientsSpelling(t *testing.T) {
	c := startSession(t, files{"real/package.json": "{}", "real/lib.ts": blockedSource, "real/user.ts": "export { stage } from './lib';"}, Options{})
	if os.Symlink("real", filepath.Join(c.root, "link")) != nil {
		t.Skip("symbolic links are not available")
	}
	c.open("link/user.ts")
	c.expectDiagnostics("link/user.ts", "0:0-0:30 F-Import < link/user.ts:0:9-0:14 < link/lib.ts:0:21-0:28")
}

const replicasPolicy = `finding("REPLICAS", "error", F, cat(Name, ".replicas"), "too few") :-
  export(F, Name, V), numberField(V, "replicas", N), N < 2.
`

func TestPolicyFindings(t *testing.T) {
	var console strings.Builder
	c := startSession(t, files{
		"policy.dl":       replicasPolicy,
		"lib.ts":          "export function create() { return { replicas: 1 }; }",
		"web.ts":          "import { create } from './lib';\nexport const web = create();",
		"runs.ts":         "console.log('ran'); export const job = { replicas: Number(process.env.N) };",
		"chant.config.ts": "console.log('ran'); export default { exclude: [process.env.X] };",
	}, Options{PolicyFiles: []string{"policy.dl"}, Project: project.Options{Trace: true, LoadInstalledHost: true, Console: &console}})
	c.open("lib.ts", "web.ts", "policy.dl")
	c.expectDiagnostics("lib.ts", "0:36-0:44 REPLICAS < web.ts:0:0-0:6")
	c.expectDiagnostics("web.ts", "1:13-1:16 REPLICAS < lib.ts:0:36-0:44")
	c.setText("policy.dl", replicasPolicy+"oops(")
	c.expectDiagnostics("policy.dl", "2:5-2:5")
	c.expectDiagnostics("web.ts", "1:13-1:16 REPLICAS < lib.ts:0:36-0:44")
	c.setText("policy.dl", strings.Replace(replicasPolicy, "< 2", "< 1", 1))
	c.expectDiagnostics("policy.dl")
	c.expectDiagnostics("web.ts")
	if console.Len()+len(c.messages) > 0 {
		t.Errorf("code logged %q, and the messages are %q", console.String(), c.messages)
	}
	c.close("policy.dl")
	c.writeFile("policy.dl", "oops(")
	for len(c.messages) == 0 {
		c.receive()
	}
}

func TestDatalogErrors(t *testing.T) {
	c := startSession(t, nil, Options{})
	c.openText("a.dl", "")
	for text, expected := range map[string]string{
		replicasPolicy: "",
		`finding("A", "error", F, "", "") :- environment("prod"), runs(F).`:             "",
		"big(F) :- runs(F), descendant(F, _, _).":                                       "",
		".decl file(a: number, b: number)\n.input file\n.output p\np(A) :- file(A, _).": "",
		"p(F) :-\r\n  /* 😀 */ rusn(F).":                                                 "1:11-1:15",
		"\ufeffp(F) :- runs(F, F).":                                                     "0:9-0:13",
		`finding("A", "fatal", F, "", "") :- runs(F).`:                                  "0:13-0:20",
	} {
		c.setText("a.dl", text)
		c.expectDiagnostics("a.dl", expected)
	}
}

func TestGoToOrigin(t *testing.T) {
	c := startSession(t, files{
		"tiers.ts": "export const tiers = { large: { memory: 2048 } };\nexport const scale = (n: number) => n * 2;",
		"api.ts": `import { tiers, scale } from "./tiers";
const chosen = { ...tiers.large };
export const api = { memory: chosen.memory, burst: scale(chosen.memory), tier: tiers.large };`,
	}, Options{})
	c.open("api.ts")
	const memory = "tiers.ts:0:40-0:44"
	c.expectOrigins("api.ts", 2, 22, memory)
	c.expectOrigins("api.ts", 2, 37, memory)
	c.expectOrigins("api.ts", 2, 45, memory, "tiers.ts:1:40-1:41")
	c.expectOrigins("api.ts", 2, 74, "tiers.ts:0:30-0:46")
	c.expectOrigins("api.ts", 2, 2)
}

func TestValuesOfADescribedHost(t *testing.T) {
	c := startSession(t, files{"a.ts": `import { Deployment } from "@intentius/chant-lexicon-k8s";
const replicas = 2;
export const web = new Deployment({ spec: { replicas: replicas + 1 } });`}, Options{})
	c.open("a.ts")
	c.expectHover("a.ts", 2, 45, "web.props.spec.replicas = 3")
	c.expectOrigins("a.ts", 2, 45, "a.ts:1:17-1:18", "a.ts:2:65-2:66")
}

func TestCodeActions(t *testing.T) {
	const lib = "/* 😀 */ export function count(tier: string) {\r\n  if (tier === 'prod') return 3;\r\n  return 1;\r\n}\r\n"
	c := startSession(t, files{
		"lib.ts": "\ufeff" + lib,
		"a.ts":   "import { count } from './lib';\nexport const a = count('dev');\nexport const b = count('prod');",
	}, Options{})
	type action struct {
		Diagnostics []testDiagnostic
		Edit        struct{ Changes map[string][]object }
	}
	listActions := func(name string, line int, only ...string) (actions []action) {
		params := newEdit(line, 0, line, 0, "")
		params["textDocument"], params["context"] = c.getIdentifier(name), object{"diagnostics": []any{}, "only": only}
		c.call("textDocument/codeAction", params, &actions)
		return actions
	}
	c.open("a.ts")
	actions := listActions("a.ts", 2)
	if len(actions) != 1 || len(actions[0].Diagnostics) != 1 || len(listActions("a.ts", 0))+len(listActions("a.ts", 1, "refactor")) > 0 {
		t.Fatalf("the actions are %+v, expected one, and only on the line of a blocker", actions)
	}
	c.openText("lib.ts", lib+"(")
	if stale := listActions("a.ts", 2); len(stale) > 0 {
		t.Errorf("a buffer that does not parse has the actions %+v", stale)
	}
	c.setText("lib.ts", lib)
	if atSite := listActions("lib.ts", 1); len(atSite) != 1 || !reflect.DeepEqual(atSite[0].Edit, actions[0].Edit) {
		t.Errorf("the actions at the site are %+v, expected %+v", atSite, actions)
	}
	for _, edit := range slices.Backward(actions[0].Edit.Changes[c.getURI("lib.ts")]) {
		c.change("lib.ts", object{"range": edit["range"], "text": edit["newText"]})
	}
	c.expectDiagnostics("lib.ts")
	c.expectDiagnostics("a.ts")
	c.expectHover("a.ts", 2, 13, "b = 3")
}

func TestFindingsOfALargeProjectFollowAPause(t *testing.T) {
	const web = "export const web = { replicas: 1 };"
	sources := files{"policy.dl": replicasPolicy, "web.ts": web}
	for i := range maxFilesWithoutDelay {
		sources[fmt.Sprint(i, ".ts")] = foldedSource
	}
	c := startSession(t, sources, Options{PolicyFiles: []string{"policy.dl"}, Project: project.Options{Trace: true}})
	c.open("web.ts")
	c.expectDiagnostics("web.ts", "0:21-0:29 REPLICAS")
	c.setText("web.ts", "\n"+web)
	c.expectDiagnostics("web.ts", "1:21-1:29 REPLICAS")
	c.setText("web.ts", strings.Replace(web, "1", "2", 1))
	c.waitForDiagnostics("web.ts", "")
}

func TestFilesOutsideABuildHaveNoDiagnostics(t *testing.T) {
	sources := files{"node_modules/p/package.json": "{}", "node_modules/p/a.ts": blockedSource, "a.test.ts": blockedSource, "notes.md": "("}
	c := startSession(t, sources, Options{})
	for name := range sources {
		c.open(name)
		c.expectDiagnostics(name)
	}
}

func TestOptionalFieldsMayBeNull(t *testing.T) {
	c := startSession(t, files{"a.ts": blockedSource}, Options{})
	c.open("a.ts")
	c.change("a.ts", object{"range": nil, "rangeLength": nil, "text": "\n" + foldedSource})
	c.expectHover("a.ts", 1, 14, `stage = "dev"`)
	edit := newEdit(0, 0, 1, 0, "")
	edit["rangeLength"] = nil
	c.notify("textDocument/didChange", object{"textDocument": object{"uri": c.getURI("a.ts"), "version": nil}, "contentChanges": []object{edit}})
	c.expectHover("a.ts", 0, 14, `stage = "dev"`)
}
