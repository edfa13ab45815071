# run_tests_into JUNIT_REPORT SET_UP: runs every function test_* in a subshell, after SET_UP NAME.
run_tests_into() {
  local name outcome cases='' failed=0
  for name in $(declare -F | grep -o ' test_.*'); do
    # Not the condition of an `if`, where bash would ignore `set -e`.
    (
      set -e
      "$2" "$name"
      "$name"
    ) >"$scratch/output" 2>&1
    outcome=$?
    if ((outcome == 0)); then
      echo "ok      $name"
      cases+="<testcase name='$name'/>"
    else
      echo "FAILED  $name"
      cat "$scratch/output"
      cases+="<testcase name='$name'><failure/></testcase>"
      failed=1
    fi
  done
  echo "<testsuite name='scripts'>$cases</testsuite>" >"$1"
  return "$failed"
}
