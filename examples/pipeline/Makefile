ENVIRONMENT ?= staging
FORMAT ?= text

.PHONY: all check baseline clean
all: out/config.yaml

out/config.yaml:
	tsad-dl build config -o $@ --depfile out/config.d
-include out/config.d

check:
	tsad-dl solve config --baseline baseline.json --format $(FORMAT)
	tsad-dl check config --policy policy.dl --environment $(ENVIRONMENT) --format $(FORMAT)

baseline:
	tsad-dl solve config --baseline baseline.json --update-baseline

clean:
	rm -rf out
