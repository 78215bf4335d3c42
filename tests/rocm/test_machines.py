"""People's machines: where ROCm is, which GPUs there are, and who may use them."""

import os
import shutil
import subprocess
from pathlib import Path

from rig import MAJORS, CardTest, release
from support import ADD, JUDGE, ROOT, vector_add

DESKTOP = ["integrated", "small"]
SITE_PACKAGES = "lib/python3.12/site-packages"
# Root would open a closed node all the same.
AS_ORDINARY = "setpriv --bounding-set=-dac_override,-dac_read_search" if os.geteuid() == 0 else ""


class Layouts(CardTest):
    def install(self, major, root):

        root.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "-a", "--reflink=auto", release(major), root], check=True)
        return root

    def assert_judges_with(self, major, **machine):
        result = self.judge(vector_add(ADD), rocm=major, options=["--bare"], **machine)
        self.assert_verdict(result, "accepted")
        self.assertRegex(result["environment"]["driver"], rf"^HIP {major}\.")
        self.assertRegex(result["environment"]["toolchain"], rf", HIP {major}\.")

    def test_rocm_path_may_name_the_folder_above_a_release(self):
        self.install("7", self.folder / "my rocm/core-7.2")
        self.assert_judges_with("7", ROCM_PATH=self.folder / "my rocm")

    def test_a_folder_of_links_to_a_release_is_that_release(self):
        links = "mkdir -p /opt/rocm /opt/release; mount --bind %s /opt/release; "
        links += "for part in /opt/release/*; do ln -s $part /opt/rocm; done; exec"
        self.needs_root()
        self.assert_judges_with("7", set_up=links % release("7"))

    def test_conda_is_found_and_its_settings_stay_out_of_the_compilers_sight(self):
        prefix = self.install("7", self.folder / "conda")
        shutil.move(prefix / "amdgcn", prefix / "lib")
        secret = prefix / "etc/conda/activate.d/token.sh"
        secret.parent.mkdir(parents=True)
        secret.write_text("canary\n")
        self.assert_judges_with("7", CONDA_PREFIX=prefix)
        peek = f'#if __has_include("{secret}")\n#error seen\n#endif'
        result = self.judge(vector_add(ADD, before=peek), options=["--bare"], CONDA_PREFIX=prefix)
        self.assert_verdict(result, "accepted")

    def test_amds_wheels_are_found_where_one_links_into_another(self):
        wheels = self.folder / "venv" / SITE_PACKAGES
        core = self.install("7", wheels / "_rocm_sdk_core")
        (core / "lib/llvm").mkdir()
        shutil.move(core / "amdgcn", core / "lib/llvm")
        for path in core.rglob("*"):
            link = wheels / "_rocm_sdk_devel" / path.relative_to(core)
            if not path.is_dir():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(os.path.relpath(path, link.parent))
        self.assert_judges_with("7", VIRTUAL_ENV=self.folder / "venv")

    def test_a_distributions_packages_are_found(self):
        self.needs_root()
        usr = self.install("7", self.folder / "usr")
        (usr / "lib").rename(usr / "x86_64-linux-gnu")
        (usr / "lib/llvm-22/lib/clang/22").mkdir(parents=True)
        shutil.move(usr / "x86_64-linux-gnu", usr / "lib")
        shutil.move(usr / "amdgcn", usr / "lib/llvm-22/lib/clang/22")
        lay = f"mount -t overlay overlay -o lowerdir={usr}/$part:/usr/$part /usr/$part"
        self.assert_judges_with("7", set_up=f"for part in lib include; do {lay}; done; exec")

    def test_an_upgrade_needs_no_step(self):
        place = self.folder / "opt"
        old = self.install("6", place / "core-6.4")
        self.assert_judges_with("6", ROCM_PATH=place)
        shutil.rmtree(old)
        self.install("7", place / "core-7.2")
        self.assert_judges_with("7", ROCM_PATH=place)

    def test_headers_that_cannot_build_are_passed_over_and_doctor_says_why(self):
        root = self.install("7", self.folder / "broken")
        (root / "include/hip/hip_bf16.h").write_text("#error a header of the future\n")
        done = self.doctor("--device", "emu", ROCM_PATH=root)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, "(?s)passed over: .*a header of the future")

    def test_with_no_rocm_the_messages_name_what_an_installation_has(self):
        prefix = self.folder / "installed"
        subprocess.run([ROOT / "deploy/install.sh", prefix], check=True, capture_output=True)
        shutil.rmtree(prefix / "lib/wavejudge/toolchain")
        doctor = [prefix / "bin/wavejudge", "doctor", "--quick", "--device"]
        said = self.with_card(*doctor, "emu", options=["--bare"]).stdout
        for script in "toolchain", "triton":
            path = prefix / f"lib/wavejudge/scripts/{script}.sh"
            self.assertIn(f"`{path} ", said)
            self.assertTrue(os.access(path, os.X_OK))
        said = self.with_card(*doctor, "hip", options=["--bare"]).stdout
        self.assertRegex(said, "FAILED device .*install ROCm")

    def needs_root(self):
        if os.geteuid():
            self.skipTest("only root can mount inside with-card")


class Cards(CardTest):
    def found(self, device="hip", **machine):
        result = self.judge(vector_add(ADD), device=device, **machine)
        self.assert_verdict(result, "accepted")
        return result["device_model"]

    def refusal(self, **machine):
        done = self.doctor(**machine)
        self.assertEqual(done.returncode, 1, done.stdout)
        return done.stdout[done.stdout.index("FAILED") :]

    def test_cards_of_one_chip_have_boards_of_their_own_whatever_libdrm_calls_them(self):
        for card, options, model in [
            ("rx-9070-xt", [], "virtual-rx-9070-xt"),
            ("r9700", ["--nameless"], "virtual-ai-pro-r9700"),
            ("rx-9070", ["--nameless"], "virtual-amd-gfx1201-56cu-16gb"),
            ("rx-9070", [], "virtual-amd-radeon-rx-9070-gfx1201"),
        ]:
            self.assertEqual(self.found(cards=[card], options=options), model)

    def test_the_processors_graphics_are_passed_over_though_they_come_first(self):
        for major in MAJORS:
            self.found(cards=DESKTOP, rocm=major, device="auto")
            self.assertIn("card 1 runs add", self.journal)
            self.assertNotIn("card 0 runs", self.journal)

    def test_of_two_cards_the_one_with_no_display_is_picked_and_either_can_be_named(self):
        cards = ["small+display", "small"]
        self.found(cards=cards)
        self.assertIn("card 1 runs add", self.journal)
        self.found("hip:0", cards=cards)
        self.assertIn("card 0 runs add", self.journal)
        result = self.judge(vector_add(ADD), device="hip:2", cards=cards)
        self.assert_verdict(result, "judge_error", "there is no card 2")

    def test_the_variables_that_choose_a_card_are_obeyed_and_named_when_they_hide_it(self):
        for variable in "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES":
            with self.subTest(variable):
                self.found(cards=["small", "small"], **{variable: "1"})
                self.assertIn("card 1 runs add", self.journal)
                said = self.refusal(cards=DESKTOP, **{variable: "0"})
                self.assertRegex(said, f'only the processor\'s own graphics.*{variable} is "0"')
                self.assertIn(f'{variable} is "5"', self.refusal(**{variable: "5"}))

    def test_an_override_left_from_an_older_card_is_named(self):
        said = self.refusal(HSA_OVERRIDE_GFX_VERSION="11.0.0")
        self.assertIn("HSA_OVERRIDE_GFX_VERSION makes the gfx1201 card pass for a gfx1100", said)

    def test_a_closed_node_is_named_with_the_way_in(self):
        for node, cards in ("/dev/kfd", ["small"]), ("/dev/dri/renderD129", DESKTOP):
            said = self.refusal(cards=cards, set_up=f"chmod 0 {node}; exec {AS_ORDINARY}")
            self.assertRegex(
                said, f"{node} (is closed to this user|belongs).*(usermod|--group-add)"
            )

    def test_another_gpus_closed_node_does_no_harm(self):
        self.found(cards=DESKTOP, set_up=f"chmod 0 /dev/dri/renderD128; exec {AS_ORDINARY}")

    def test_the_render_group_opens_the_card_inside_the_sandbox(self):
        if os.geteuid():
            self.skipTest("only root can give a file away")
        nodes = "/dev/kfd /dev/dri/*"
        self.found(
            set_up=f"chown 1:4242 {nodes}; chmod 660 {nodes}; exec {AS_ORDINARY} --groups 4242"
        )

    def test_a_container_without_the_node_and_a_machine_without_the_driver_are_told_apart(self):
        for removed, words in [
            ("/dev/kfd", "--device /dev/kfd"),
            ("/dev/kfd /sys/class/kfd", "0000:03:00.0 has no compute driver"),
        ]:
            set_up = f"rm -r {removed}; exec"
            self.assert_verdict(self.judge(vector_add(ADD), set_up=set_up), "judge_error", words)

    def test_wsl_is_tried_and_told_what_it_lacks(self):
        self.assertIn("librocdxg", self.refusal(set_up="mv /dev/kfd /dev/dxg; exec"))

    def test_doctor_names_a_sick_card(self):
        self.assertRegex(self.refusal(faults="reset gather"), "probe kernel .*dmesg")

    def test_doctor_examines_a_desktop_and_writes_a_report(self):
        cards = ["integrated", "small+display+no-cooperative", "small+display"]
        for major in MAJORS:
            done = self.doctor("--report", cards=cards, rocm=major, WAVEJUDGE_WORKER_TOKEN="canary")
            self.assertEqual(done.returncode, 0, done.stdout)
            for words in "there are 2 cards", "drives a display", "no cooperative launch":
                self.assertIn(words, done.stdout)
            for subject in "bandwidth", "float32", "float16 matrix", "vector-add":
                self.assertRegex(done.stdout, f"\nok +{subject} ")
            self.assertIn('"hip", "gfx1201 4CU 4GB"', done.stdout)
            [libraries] = [line for line in done.stdout.split("\n") if "runtime libraries" in line]
            for name in f"libamdhip64.so.{major}.", "libhsa-runtime64.so.1.", "libamd_comgr.so.3.":
                self.assertIn(name, libraries)
            print("loaded", *(Path(word.strip(",")).name for word in libraries.split()[3:]))
            report = (self.folder / "wavejudge-report.txt").read_text()
            for words in libraries, "gfx_target_version 120001", "/dev/kfd: mode 666":
                self.assertIn(words, report)
            for secret in "canary", "unique_id":
                self.assertNotIn(secret, report)

    def test_a_report_that_cannot_be_written_is_refused_before_any_check(self):
        done = self.with_card(JUDGE, "doctor", "--report", self.folder / "absent/report.txt")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("cannot write the report", done.stderr)
