"""These tests need the packages of requirements.txt, so they run only when named, as by
`.ci/integrations`."""

collect_ignore_glob = ["test_*.py"]
