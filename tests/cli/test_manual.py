import re
import subprocess


def completions(stegpool, *words):
    script = stegpool("--completion").stdout
    script += 'COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _stegpool; echo "${COMPREPLY[@]}"'
    return subprocess.check_output(
        ["bash", "-c", script, "", "stegpool", *words], text=True
    ).split()


def test_completes_commands_and_options(stegpool):
    assert completions(stegpool, "pre") == ["prepare"]
    assert completions(stegpool, "net", "te") == ["test"]
    assert completions(stegpool, "prepare", "some folder", "--qua") == ["--quality"]


def test_leaves_file_names_to_the_shell(stegpool):
    assert completions(stegpool, "prepare", "") == []
    assert completions(stegpool, "prepare", "x", "-o", "") == []


def test_the_manual_has_every_option_of_the_help(stegpool):
    manual = stegpool("--man").stdout.replace("\\-", "-")
    section = manual.split(".SS stegpool net train\n")[1].split(".SS")[0]
    options = set(re.findall(r"--[a-z-]+", stegpool("net", "train", "--help").stdout))
    assert "--seed" in options
    assert options == set(re.findall(r"--[a-z-]+", section))
