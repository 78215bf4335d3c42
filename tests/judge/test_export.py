"""`wavejudge export`, as far as it shows with no GPU. tests/export/on_gpu.py has the rest."""

import ctypes
import json
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from export_support import HABITS, build, export
from own_problem_support import PYTORCH_PYTHON, needs_pytorch
from support import ADD, KERNELS, ROOT, JudgeTest, vector_add

RIVAL = """
import torch
from wavejudge_{name}.trial import reference_for
values = {values}
[output] = torch.compile(reference_for(values), fullgraph=True, backend="eager")()
print("a view" if output.data_ptr() == next(iter(values.values())).data_ptr() else "a copy")
"""


class Export(JudgeTest):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "out"

    def assert_refused(self, code, words, problem, source, *options):
        if isinstance(source, str):
            (self.folder / "solution.hip").write_text(source)
            source = self.folder / "solution.hip"
        done = export(problem, source, self.out, *options)
        self.assertEqual(done.returncode, code, done.stderr)
        self.assertIn(words, done.stderr)

    def test_nothing_is_written_for_what_could_not_work(self):
        self.assert_refused(1, "accepted", "vector-add", vector_add("if (i < N) C[i] = A[i];"))
        graph = vector_add(ADD, host="hipGraph_t graph;")
        self.assert_refused(2, "line 9 uses hipGraph", "vector-add", graph)
        backward = "--backward", KERNELS / "rms-norm-backward/01-block-per-row.hip"
        self.assert_refused(2, "does not give the gradients", "rms-norm", "//", *backward)
        self.assert_refused(2, "relu-backward", "relu", "//", *backward)
        self.assertFalse(self.out.exists())
        self.out.mkdir()
        self.assert_refused(2, "is there already", "vector-add", HABITS)

    def test_an_accepted_solution_builds_for_cuda(self):
        self.assertEqual(export("vector-add", HABITS, self.out).returncode, 0)
        package = self.out / "wavejudge_vector_add"
        interface = json.loads((package / "forward/problem.json").read_text())
        self.assertEqual([each["name"] for each in interface["arguments"]], ["A", "B", "C", "N"])
        self.assertIn("import vector_add", (self.out / "README.md").read_text())
        if not (nvcc := shutil.which("nvcc")):
            self.skipTest("nvcc is not installed")
        # PyTorch takes the folder above nvcc's for the toolkit, though nvcc may be a wrapper.
        wrapper = self.folder / "local/bin/nvcc"
        wrapper.parent.mkdir(parents=True)
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.quote(nvcc)} "$@"\n')
        wrapper.chmod(0o755)
        library = ctypes.CDLL(build(package, "sm_90", wrapper.parents[1]))
        self.assertTrue(library.wavejudge_run)
        self.assertFalse(hasattr(library, "solve"))

    @needs_pytorch
    def test_the_benchmarks_rival_compiles_whole_and_really_makes_its_output(self):
        for slug, values in (
            ("transpose", "dict(input=torch.rand(3, 5), rows=3, cols=5)"),
            ("matrix-copy", "dict(A=torch.rand(3, 3), N=3)"),
        ):
            with self.subTest(slug):
                folder = self.folder / slug
                self.assertEqual(
                    export(slug, min((KERNELS / slug).iterdir()), folder).returncode, 0
                )
                script = RIVAL.format(name=slug.replace("-", "_"), values=values)
                done = subprocess.run(
                    [PYTORCH_PYTHON, "-c", script],
                    cwd=folder,
                    capture_output=True,
                    text=True,
                    check=False,
                )
                self.assertEqual(done.stdout, "a copy\n", done.stderr)

    def test_a_toolkit_without_its_headers_is_named(self):
        for vendor, header in ("cuda", "cuda_runtime_api.h"), ("hip", "hip/hip_runtime_api.h"):
            script = ROOT / "judge/compile/runtime/headers.sh"
            command = "bash", script, vendor, self.folder, self.out
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(f"{self.folder}/include/{header} is missing", done.stderr)
