from mirwatch_cli.main import cli

cli(prog_name="mirwatch")
