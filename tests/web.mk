# The npm packages that tests and the pages' linters use, at the versions in the lock file.

NODE_MODULES := tests/node_modules/.installed

.PHONY: node-modules
node-modules: $(NODE_MODULES)
test test-full: node-modules

$(NODE_MODULES): tests/package.json tests/package-lock.json
	@command -v npm >/dev/null || deploy/install-packages node
	npm ci --prefix tests --ignore-scripts --no-audit --no-fund --silent
	@touch $@
