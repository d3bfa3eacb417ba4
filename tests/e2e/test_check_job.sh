#!/bin/bash
# The steps of the CI job in docs/check.md that run memwall, as they are written there, on a pull request's merge.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
command -v git >/dev/null || exit 77
manual=$PWD/docs/check.md
mkdir -p "$scratch/project/kernels"
cp tests/data/check/copy.* "$scratch/project/kernels"
cd "$scratch/project"
PATH=$(dirname "$memwall"):$PATH
unset "${!GIT_@}"
export GITHUB_STEP_SUMMARY=$scratch/summary GIT_CONFIG_GLOBAL=/dev/null

# step NAME: GitHub runs `shell: bash` with these options.
step() {
    local script
    script=$(sed -n "/- name: $1\$/,/^      - \|^\`\`\`/s/^          //p" "$manual")
    [[ $script == *"memwall check"* ]] || fail "the manual has no step '$1'"
    bash -eo pipefail -c "$script"
}
job() {
    RUNNER_TEMP=$(mktemp -d -p "$scratch")
    export RUNNER_TEMP
    step "Predict the base commit" || true
    step "Compare"
}
record() { git -c user.name=test -c user.email=test@example.org "$@" --quiet -m message; }

# merge EDIT
merge() {
    git checkout --quiet --detach main
    sed -i "$1" kernels/copy.ptx
    record commit --all
    local change
    change=$(git rev-parse HEAD)
    git checkout --quiet --detach main
    record merge --no-ff "$change"
}

git init --quiet --initial-branch main
git add .
record commit

merge '1i // a comment'
expect_failure 0 "check passed: 1 same" job
merge 's/%rd3, %r4, 4/%rd3, %r4, 32/'
expect_failure 1 "check failed: 1 regressed" job
expect_text "$GITHUB_STEP_SUMMARY" "kernels/copy.ptx:20: load in: 4.0"
