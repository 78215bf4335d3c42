"""Runs test files of this folder, and closes with a plain count: run.py test_verdicts [...]."""

import sys
import unittest


def main():
    suite = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:])
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)
    for test, reason in result.skipped:
        print(f"skipped {test.id()}: {reason}")
    broken = result.failures + result.errors
    failed = len({getattr(test, "test_case", test).id() for test, _ in broken})
    skipped = len(result.skipped)
    passed = max(result.testsRun - failed - skipped, 0)
    label = sys.argv[1].split(".")[0] if len(sys.argv) == 2 else "judge"
    print(f"{label}: {passed} passed, {failed} failed, {skipped} skipped")
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
