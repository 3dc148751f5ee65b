package extract_test

import (
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
)

// foldParameter returns the folded value of the parameter `stage` under a config, or nil if the file that reads it runs.
func foldParameter(t *testing.T, config string, options extract.Options) js.Value {
	t.Helper()
	project, err := extract.Extract(t.Context(), fstest.MapFS{
		"package.json":    {Data: []byte(`{"type": "module"}`)},
		"chant.config.ts": {Data: []byte(config)},
		"base.ts":         {Data: []byte(`export const buildParams = { stage: { type: "string", default: "dev" } };`)},
		"src/app.ts":      {Data: []byte(`import { params } from "@intentius/chant/params"; export const stage = params.stage ?? "absent";`)},
	}, "src", options)
	if err != nil {
		t.Fatal(err)
	}
	if project.Files[0].Reason != nil {
		return nil
	}
	value, _ := project.Files[0].Exports.Get("stage")
	return value
}

func TestConfigEnvironmentWrites(t *testing.T) {
	const config = `export default { buildParams: { stage: { type: "string", default: "dev", env: "TSAD_TEST_STAGE" } } };`
	for code, expected := range map[string]js.Value{
		`import { env } from "node:process"; env.TSAD_TEST_STAGE = "prod";`:      nil,
		`import p from "process"; p.env.TSAD_TEST_STAGE = "prod";`:               nil,
		`import { loadEnvFile } from "node:process"; loadEnvFile();`:             nil,
		`const { env } = process; env.TSAD_TEST_STAGE = "prod";`:                 nil,
		`(globalThis as any).process.env.TSAD_TEST_STAGE = "prod";`:              nil,
		`[process.env.TSAD_TEST_STAGE] = ["prod"];`:                              nil,
		`process.env["TSAD_" + "TEST_STAGE"] = "prod";`:                          nil,
		`Object.assign(process.env, { TSAD_TEST_STAGE: "prod" });`:               nil,
		`import "dotenv/config";`:                                                nil,
		`import path from "path"; const root = path.join(process.cwd(), "src");`: js.String("dev"),
		`const { REGION } = process.env, copy = { ...process.env };`:             js.String("dev"),
		`const read = (name: string) => process.env[name];`:                      js.String("dev"),
		`import { env } from "node:process"; env.OTHER = env.TSAD_TEST_STAGE;`:   js.String("dev"),
	} {
		if actual := foldParameter(t, code+"\n"+config, extract.Options{}); actual != expected {
			t.Errorf("%s: got %v, expected %v", code, actual, expected)
		}
	}
}

func TestConfigThatMustRun(t *testing.T) {
	const parameters = `{ stage: { type: "string", default: "prod" } }`
	for _, config := range []string{
		`import { buildParams } from "./base"; (await import("./base")).buildParams.stage.default = "prod"; export default { buildParams };`,
		`export default { get buildParams() { return ` + parameters + `; } };`,
		`export default { buildParams: { stage: { type: "string", get default() { return "prod"; } } } };`,
		`class Config { get buildParams() { return ` + parameters + `; } } export default new Config();`,
		`export default Object.create({ buildParams: ` + parameters + ` });`,
	} {
		if actual := foldParameter(t, config, extract.Options{}); actual != nil {
			t.Errorf("%s: folds to %v without running", config, actual)
		}
		if actual := foldParameter(t, config, extract.Options{RunConfig: true}); actual != js.String("prod") {
			t.Errorf("%s: got %v, expected prod", config, actual)
		}
	}
}
