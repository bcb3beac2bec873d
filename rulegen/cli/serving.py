"""The command that starts the web application."""

import click

from rulegen.blocks import lines
from rulegen.cli.console import Console
from rulegen.cli.program import program
from rulegen.cli.usage import config_option, database_option, language_option, option
from rulegen.language import Message
from rulegen.rubric import Rubric


@program.command(
    says=Message("Start the web application, and print the link that signs its owner in."),
    examples=("serve", "serve --port 8080 --lang id", "serve --url https://rulegen.example"),
)
@option("--port", type=int, metavar="N", says=Message("Default: 8000, or the next that is free."))
@option("--host", default="127.0.0.1", metavar="ADDRESS", says=Message("Where to listen. Default: this computer only."))
@option("--url", metavar="URL", says=Message("The address that people type, behind a proxy or on a network."))
@option("--max-upload", type=int, default=200, metavar="MB", says=Message("The largest file. Default: 200."))
@config_option
@database_option
@language_option
@click.pass_obj
def serve(
    console: Console, port: int | None, host: str, url: str | None, max_upload: int, config: str | None, db: str
) -> None:
    from rulegen.web.jobs import faults
    from rulegen.web.server import Server

    most = Rubric(int, least=1, most=8000).checked("--max-upload", max_upload)
    port = port and Rubric(int, most=65_535).checked("--port", port)
    server = Server(db, host, port, url, most, lang=console.lang, config=config)
    if server.is_exposed:
        console.tell(Message("Passwords and patients' data cross the network unencrypted. Put a TLS proxy in front."))
    opening = Message("Open this link. It signs you in as the owner, so keep it to yourself. Ctrl-C stops the server.")
    console.show(lines([opening, server.link], console.lang))
    console.addFilter(lambda record: record.name == faults.name)  # The pages show the rest.
    server.run()
