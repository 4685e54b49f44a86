import argparse
import sys

from lorelint.cli.advice import (
    add_advice_options,
    add_dismissal_options,
    chosen_change,
    dismiss,
    is_dismissal,
)
from lorelint.cli.model_options import deferred_model
from lorelint.cli.options import add_format, print_notes
from lorelint.engine.run import run_on_all
from lorelint.errors import UsageError
from lorelint.git.repo import Repo
from lorelint.knowledge.folders import relative_to
from lorelint.knowledge.project import Project
from lorelint.text import plural, printable
from lorelint.verify import render
from lorelint.verify.patch import refuse_to_overwrite, write_patch
from lorelint.verify.review import Review
from lorelint.verify.run import DEFAULT_MAX_TOKENS, VerifyOptions, verify


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="docs or folders; default: all living docs")
    parser.add_argument(
        "--base", metavar="REF", help="only what HEAD's changes since REF made false, or added"
    )
    parser.add_argument("--dry-run", action="store_true", help="list the sections and the cost; call nothing")
    parser.add_argument("--patch", metavar="FILE", help="write the replacements as a diff for `git apply`")
    add_advice_options(parser, DEFAULT_MAX_TOKENS, "finding")
    add_dismissal_options(parser, "finding")
    add_format(parser, "text", "json", "github")


def run(args: argparse.Namespace) -> int:
    if is_dismissal(args):
        return dismiss(args, [])
    model = deferred_model(args)
    review = _review(args)
    if args.patch is not None:
        refuse_to_overwrite(args.patch, review.disk)
    done = verify(review, model, VerifyOptions(args.max_tokens, args.cache_dir, args.dry_run))
    if args.format == "json":
        sys.stdout.write(render.render_json(done))
    elif args.format == "github":
        sys.stdout.write(render.render_annotations(done, "error" if args.strict else "warning"))
    else:
        sys.stdout.write(render.render_text(done))
        print_notes(done.notes)
    if args.patch is not None:
        count = write_patch(args.patch, done.found.findings, review)
        advice = " Read it, then `git apply` it at the repo's root." if count else ""
        said = f"Wrote {plural(count, 'replacement')} to {args.patch}.{advice}"
        print(printable(said), file=sys.stdout if args.format == "text" else sys.stderr)
    return done.exit_code(args.strict)


def _review(args: argparse.Namespace) -> Review:
    checked = chosen_change(args) or run_on_all(Repo(), args.today)
    checked.paths = tuple(_from_root(checked.project, typed) for typed in args.paths)
    return Review(checked, args.include_ignored)


def _from_root(project: Project, typed: str) -> str:
    relative = relative_to(project.root, typed)
    if relative is None or (real := project.snapshot.resolve(relative)) is None:
        raise UsageError(f"{typed} is outside the repo")
    if not project.exists(real):
        raise UsageError(f"{typed} does not exist")
    return real
