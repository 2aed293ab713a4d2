"""How a hand-in is built and run, as its files and its bot.toml show."""

from msgspec import Struct
from msgspec.structs import replace

from seabattle_errors import InputError
from seabattle_sdk.tracebacks import FROM_NOTEBOOK

from .bounds import Files
from .choosing import the_bot
from .languages import c, java, javascript, python, rust
from .languages.candidates import Candidate, Language
from .paths import shown
from .settings import Settings
from .sources import CPP

__all__ = ["QUICK_BYTES", "Language", "Recipe", "recipe_of"]

# Finding the bot in more than this can take so long that a service must not do it in its own process.
QUICK_BYTES = 64 * 1024


class Recipe(Struct, frozen=True):
    """How a hand-in is built and run.

    With `run` there is no `entry` and there are no `sources`. `build` alone comes only with a script.
    """

    language: Language
    # Python: `file.py`, or `file.py:Class` with any parameters. JavaScript: the file.
    # Java: the main class's qualified name. Rust: the crate's root file, or `Cargo.toml` if it needs Cargo.
    entry: str = ""
    sources: tuple[str, ...] = ()  # C, C++ and Java: the files to compile together.
    edition: str = "2021"  # Rust's.
    build: str | None = None  # A shell command, as `run` is.
    run: str | None = None
    rules: tuple[str, ...] = ()  # The rulesets that it claims, if any.
    # A Python program in a package, or JavaScript with `import` in a .js file: we help to load it.
    is_module: bool = False
    hiding: tuple[str, ...] = ()  # C and C++: the folders that have a namesake of a system's header.


def recipe_of(files: Files) -> Recipe:
    """Work out how a hand-in is built and run. The files are tidied. Nothing in them is run."""
    settings = Settings(files)
    if settings.run:
        recipe = Recipe(settings.language or "other", run=settings.run)
    else:
        bot = the_bot(files, settings)
        if settings.build and not bot.run and bot.language not in ("python", "javascript"):
            raise settings.error(
                "build",
                'add the command that starts what build makes, like run = "./bot"; '
                f"or leave build out, and the arena compiles {shown(bot.file)} itself",
            )
        recipe = _recipe(bot, files)
        if settings.parameters:
            if not (recipe.language == "python" and bot.kind):
                raise settings.error("main", "only a Python class takes parameters")
            recipe = replace(recipe, entry=f"{recipe.entry}:{settings.parameters}")
    return replace(recipe, build=settings.build, rules=settings.rules)


def _recipe(bot: Candidate, files: Files) -> Recipe:
    if bot.run:
        return Recipe(bot.language, run=bot.run)
    match bot.language:
        case "c" | "cpp":
            sources = c.compiled_with(files, bot.file)
            language: Language = "cpp" if any(path.endswith(CPP) for path in sources) else "c"
            return Recipe(language, sources=sources, hiding=c.hiding_folders(files))
        case "java":
            return Recipe("java", bot.kind, java.compiled_with(files, bot.file))
        case "rust":
            entry, edition = rust.entry_and_edition(files, bot.file)
            return Recipe("rust", entry, edition=edition)
        case "javascript" if trouble := javascript.missing_packages(files, bot.file):
            raise InputError(trouble)
        case "javascript":
            return Recipe("javascript", bot.file, is_module=javascript.has_bare_modules(files, bot.file))
        case "python" if not bot.kind:
            is_module = bot.file.endswith(FROM_NOTEBOOK) or python.needs_loading(files, bot.file)
            return Recipe("python", bot.file, is_module=is_module)
        case _:
            return Recipe(bot.language, f"{bot.file}:{bot.kind}" if bot.kind else bot.file)
