"""The manifest, the pane's types, and sideloading with the systems' own programs stood in for."""

import io
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from command_line import exit_status
from lxml import etree
from PIL import Image
from sheetdesigner.server.certificate import Certificate

from ..server.kit import ROOT, SHARED, environment

HERE = Path(__file__).parent
MANIFEST = etree.parse(ROOT / "addin" / "manifest.xml")
SCHEMA = SHARED / "reference" / "manifest-xsd" / "OfficeAppManifestV1_1.xsd"


@pytest.mark.skipif(not SCHEMA.exists(), reason="Microsoft's schemas are not at hand")
def test_the_manifest_is_valid():
    etree.XMLSchema(etree.parse(SCHEMA)).assertValid(MANIFEST)
    # The main schema lets anything stand as the ribbon's part.
    ribbon = etree.parse(SCHEMA.with_name("TaskPaneAppVersionOverridesV1_0.xsd"))
    etree.XMLSchema(ribbon).assertValid(MANIFEST.find("{*}VersionOverrides"))


def test_the_manifest_names_only_what_there_is():
    for use in MANIFEST.iterfind(".//*[@resid]"):
        resource = MANIFEST.find(f".//{{*}}Resources//*[@id='{use.get('resid')}']").get("DefaultValue")
        if size := use.get("size"):
            with Image.open(ROOT / "addin" / "pane" / urlsplit(resource).path[1:]) as icon:
                assert icon.size == (int(size),) * 2


@pytest.mark.skipif(not (HERE / "node_modules").exists(), reason="run `npm install` in tests/addin")
def test_the_pane_type_checks_against_microsofts_declarations():
    compiler = HERE / "node_modules" / "typescript" / "bin" / "tsc"
    done = subprocess.run([shutil.which("node"), compiler, "-p", HERE], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.fixture
def addin(tmp_path, monkeypatch):
    """Runs the command as if on a system, and gives its status and the programs that it called."""
    for name, value in environment(tmp_path).items():
        monkeypatch.setenv(name, value)

    def run(system, *arguments, answer="y", failing=None):
        calls = []

        def program(command, **_):
            calls.append(" ".join(map(str, command)))
            return subprocess.CompletedProcess(command, command[0] == failing, "", "Access is denied.")

        monkeypatch.setattr("platform.system", lambda: system)
        monkeypatch.setattr("subprocess.run", program)
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{answer}\n"))
        return exit_status("addin", *arguments), calls

    return run


def files_in(folder):
    return {path.name: path for path in folder.rglob("*") if path.is_file()}


def test_windows_gets_a_registry_value_and_a_trusted_certificate_and_loses_both(addin, tmp_path):
    status, calls = addin("Windows", "install", "--port", "9001")
    made = files_in(tmp_path)
    value = rf"HKCU\SOFTWARE\Microsoft\Office\16.0\Wef\Developer /v {MANIFEST.findtext('{*}Id')}"
    trust = f"certutil -user -addstore Root {made['localhost.crt']}"
    assert (status, calls) == (0, [trust, f"reg add {value} /d {made['manifest.xml']} /f"])
    addresses = etree.parse(made["manifest.xml"]).xpath("//@DefaultValue[starts-with(., 'http')]")
    assert {urlsplit(each)[:2] for each in addresses} == {("https", "localhost:9001")}

    distrust = f"certutil -user -delstore Root {Certificate(made['localhost.crt'].parent).thumbprint}"
    assert addin("Windows", "uninstall", "--yes", answer="") == (0, [f"reg delete {value} /f", distrust])
    assert not files_in(tmp_path)


def test_macos_gets_the_manifest_in_excels_folder_and_loses_it(addin, tmp_path):
    copy = str(tmp_path / "Library/Containers/com.microsoft.Excel/Data/Documents/wef/sheetdesigner.xml")
    status, (trust, register) = addin("Darwin", "install")
    assert status == 0 and trust.startswith("security add-trusted-cert -p ssl") and register.endswith(copy)
    status, (remove, distrust) = addin("Darwin", "uninstall")
    assert status == 0 and remove.endswith(copy) and distrust.startswith("security delete-certificate")


def test_nothing_is_done_without_consent(addin, tmp_path):
    assert addin("Windows", "install", answer="n") == (1, [])
    assert not files_in(tmp_path)


def test_a_failed_step_is_named_and_uninstalling_goes_on(addin, capsys):
    assert addin("Windows", "install", failing="reg")[0] == 1
    assert "could not register the add-in with Excel: Access is denied." in capsys.readouterr().err
    status, calls = addin("Windows", "uninstall", failing="reg")
    assert status == 1 and calls[-1].startswith("certutil")


def test_elsewhere_the_steps_are_printed_and_the_certificate_is_kept(addin, tmp_path, capsys):
    assert addin("Linux", "install", answer="") == (0, [])
    made = files_in(tmp_path)
    assert f"Upload {made['manifest.xml']}" in capsys.readouterr().out
    certificate = made["localhost.crt"].read_bytes()
    addin("Linux", "install")
    assert made["localhost.crt"].read_bytes() == certificate
