"""Options that commands share, and help and usage mistakes in the user's language."""

import os
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from rulegen.errors import RulegenError, suggestion
from rulegen.language import LANGUAGES, Message
from rulegen.notices import notices
from rulegen.rubric import Rubric
from rulegen.settings import RUBRICS, RecordSettings

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_STAGES = ("commands", "exporting", "study", "showing", "history", "clinic", "serving")  # in the order of the work
_CONFIG = "rulegen.toml"


class Option(click.Option):
    def __init__(self, *arguments: Any, says: Message, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.says = says

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = self.says.render(ctx.obj.lang)
        return super().get_help_record(ctx)


class Command(click.Command):
    def __init__(self, *arguments: Any, says: Message, examples: tuple[str, ...], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.says, self.examples = says, examples

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        prefix = Message("Usage").render(ctx.obj.lang) + ": "
        formatter.write_usage(ctx.command_path, " ".join(self.collect_usage_pieces(ctx)), prefix)

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text(self.says.render(ctx.obj.lang))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(Message("Options").render(ctx.obj.lang)):
            formatter.write_dl([record for p in self.params if (record := p.get_help_record(ctx))])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(Message("Examples").render(ctx.obj.lang)):
            formatter.write("".join(f"  rulegen {example}\n" for example in self.examples))


class Program(Command, click.Group):
    command_class = Command

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = [command for command in self.commands.values() if isinstance(command, Command)]
        commands.sort(key=lambda command: _STAGES.index(command.callback.__module__.split(".")[-1]))
        with formatter.section(Message("Commands").render(ctx.obj.lang)):
            formatter.write_dl([(str(command.name), command.says.render(ctx.obj.lang)) for command in commands])
        super().format_options(ctx, formatter)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and not ctx.resilient_parsing:
            raise RulegenError(
                "There is no command '{name}'. {hint}", name=cmd_name, hint=suggestion(cmd_name, self.commands)
            )
        return self.commands.get(cmd_name)


def option(*names: str, says: Message, **keywords: Any) -> Decorator:
    return click.option(*names, cls=Option, says=says, **keywords)


language_option = option(
    "--lang",
    type=click.Choice(LANGUAGES),
    expose_value=False,
    says=Message("Default: RULEGEN_LANG, else the system's language."),
)
database_option = option(
    "--db",
    metavar="FILE|URL",
    envvar="RULEGEN_DB",
    default="rulegen.db",
    says=Message("A SQLite file or a database URL. Default: RULEGEN_DB, else rulegen.db."),
)
config_option = option(
    "--config",
    metavar="FILE",
    callback=lambda _, __, path: path or _lasting_config(),
    says=Message("A TOML file of settings, which flags overrule. Default: rulegen.toml, if it is there."),
)
json_option = option("--json", "as_json", is_flag=True, says=Message("Print the result as JSON."))


def common_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return database_option(language_option(json_option(click.pass_obj(command))))


def source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    query = option(
        "--query",
        metavar="SQL|FILE",
        callback=lambda _, __, text: _query(text),
        says=Message("Read the rows of this SELECT, or of the one in this .sql file."),
    )
    source = option(
        "--source",
        metavar="FILE|URL",
        says=Message("Read the rows from this second database, which is never written to."),
    )
    return query(source(command))


def _query(text: str | None) -> str | None:
    if text is None or not text.lower().endswith(".sql") or "\n" in text:
        return text
    try:
        return Path(text).read_text("utf-8-sig")
    except (OSError, ValueError) as error:
        raise RulegenError(
            "Cannot read the query in {path}: {reason}.", path=text, reason=getattr(error, "strerror", error)
        ) from None


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    sheet = option("--sheet", metavar="NAME|N", says=Message("The sheet of a workbook."))
    header_row = option(
        "--header-row", type=int, metavar="N", says=Message("The row that has the columns' names; 0 if none has.")
    )
    return sheet(header_row(command))


def setting_options(settings: type[RecordSettings], without: str = "") -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        command = config_option(command)
        for setting in reversed([each for each in fields(settings) if each.name != without]):
            command = _setting_option(setting.name.replace("_", "-"), RUBRICS[setting.name], setting.default)(command)
        return command

    return decorate


def _lasting_config() -> str | None:
    if not os.path.exists(_CONFIG):
        return None
    notices.info(Message("Using the settings in {path}.", path=_CONFIG))
    return _CONFIG


def _setting_option(flag: str, rubric: Rubric, default: object) -> Decorator:
    says = rubric.help
    assert says
    if rubric.kind is bool:
        return option(f"--{flag}/--no-{flag}", default=None, says=says)
    if rubric.kind is tuple:
        says = Message("{help} Repeat the option, or put commas between them.", help=says)
        return option(f"--{flag}", multiple=True, metavar="NAME", says=says)
    if rubric.kind is dict:
        says = Message("{help} One of: {choices}.", help=says, choices=rubric.choices) if rubric.choices else says
        return option(f"--{flag}", multiple=True, metavar="NAME=...", says=says)
    says = says if not default else Message("{help} Default: {default}.", help=says, default=default)
    return option(f"--{flag}", type=click.Choice(rubric.choices) if rubric.choices else rubric.kind, says=says)


def usage_message(error: click.UsageError) -> Message:
    command = error.ctx.command_path if error.ctx else "rulegen"
    return Message("{reason} See: {command} --help", reason=_reason(error), command=command)


def _reason(error: click.UsageError) -> Message | str:
    if isinstance(error, click.NoSuchOption) and error.ctx:
        if error.ctx.parent is None:
            return Message("Options such as {name} go after the command.", name=error.option_name)
        flags = [flag for parameter in error.ctx.command.params for flag in parameter.opts if flag.startswith("-")]
        return Message(
            "There is no option {name}. {hint}", name=error.option_name, hint=suggestion(error.option_name, flags)
        )
    if isinstance(error, click.MissingParameter) and error.param:
        return Message("{name} is missing.", name=error.param.human_readable_name)
    if isinstance(error, click.BadParameter) and error.param:
        name, kind = error.param.opts[-1], error.param.type
        if isinstance(kind, click.Choice):
            return Message("{name} must be one of: {choices}.", name=name, choices=[f"'{c}'" for c in kind.choices])
        if kind in (click.FLOAT, click.INT):
            return Message("{name} must be a number, such as 2 or 0.25.", name=name)
    return error.format_message()
