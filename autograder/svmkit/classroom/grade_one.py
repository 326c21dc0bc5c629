"""All that is done for one submission, on any core: its result, its grades and its pages."""

from dataclasses import dataclass, field
from pathlib import Path

from svmkit.classroom.attempts import Choice, choose
from svmkit.classroom.copies import Fingerprints
from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.grades import Grade, ScoreChange, decide
from svmkit.classroom.findings import Findings, findings_of
from svmkit.classroom.pages.feedback import Feedback, without_hidden
from svmkit.classroom.people.submissions import Submission, SubmittedFile
from svmkit.classroom.saved_results import SavedResults
from svmkit.grading.prepare import open_key
from svmkit.model.errors import GraderFault
from svmkit.model.result import Result
from svmkit.model.show import clean
from svmkit.upload.files import DAMAGED, is_read


@dataclass
class Member:
    label: str
    name: str
    adjustments: list[Adjustment]


@dataclass(eq=False)
class Job:
    submission: Submission | None  # None for a student who only has adjustments
    members: list[Member]


@dataclass
class GradedSubmission:
    findings: Findings
    grades: list[Grade] = field(default_factory=list)  # for each member
    comments: list[str] = field(default_factory=list)  # likewise
    files: dict[str, bytes] = field(default_factory=dict)  # to write into the --out folder
    reply: tuple[str, bytes] | None = None  # to put into feedback.zip


class SubmissionGrader:
    def __init__(
        self, folder: Path, modes: list[str], saved: Path, staging: Path, with_comments: bool
    ) -> None:
        key = open_key(folder)
        self.spec, self.show_hidden = key.spec, key.assignment.settings.show_hidden
        self.results = SavedResults(key, modes, saved, staging)
        self.fingerprints = Fingerprints(key.spec, key.reference_text)
        self.with_comments = with_comments

    def __call__(self, job: Job) -> GradedSubmission:
        findings, choice = self._grade(job.submission) if job.submission else (Findings(), None)
        result = choice.result if choice else None
        marked = GradedSubmission(findings)
        for member in job.members:
            grade = self._decide(member.adjustments, findings)
            feedback = Feedback(
                self.spec, member.name, grade, result, bool(findings.fault), findings.cause
            )
            page = feedback.page()
            marked.grades.append(grade)
            marked.comments.append(self._to_send(feedback).comment() if self.with_comments else "")
            marked.files |= {
                f"students/{member.label}/results.json": feedback.results(self.show_hidden),
                f"students/{member.label}/feedback.html": page,
                f"students/{member.label}/code.py": (result.code if result else "").encode(
                    errors="replace"
                ),
            }
        if job.submission and choice:
            if len(job.members) > 1:
                feedback = self._for_the_team(job, findings, result)
            sent = self._to_send(feedback)
            is_as_written = len(job.members) == 1 and sent is feedback
            marked.reply = _reply(
                sent, page if is_as_written else sent.page(), choice, job.submission
            )
        return marked

    def _grade(self, submission: Submission) -> tuple[Findings, Choice | None]:
        digests = []

        def grade(files: list[SubmittedFile]) -> Result:
            result, digest = self.results.result(files)
            digests.append(digest)
            return result

        try:
            choice = choose(submission.files, grade)
        except (GraderFault, *DAMAGED) as fault:
            cause = fault.for_student if isinstance(fault, GraderFault) else ""
            return Findings(fault=clean(str(fault)) or type(fault).__name__, cause=cause), None
        findings = findings_of(choice.result, self.spec)
        findings.looks = [*submission.doubts, *choice.looks, *findings.looks]
        findings.digests = digests
        findings.is_late = any(file.is_late for file in choice.used or choice.files)
        findings.unused = [
            (clean(file.item.name, 300), "another version or attempt counts")
            for file in submission.files
            if is_read(file.name) and file not in choice.files
        ]
        statements = [excerpt.text for excerpt in choice.result.excerpts]
        findings.fingerprint, findings.is_published = self.fingerprints(statements)
        return findings, choice

    def _decide(self, rows: list[Adjustment], findings: Findings) -> Grade:
        scores = findings.scores
        if scores is None and not findings.fault and any(row.question for row in rows):
            scores = dict.fromkeys((q.number for q in self.spec.graded), 0.0)  # marked on paper
        return decide(rows, scores, self.spec)

    def _for_the_team(self, job: Job, findings: Findings, result: Result | None) -> Feedback:
        """Every member reads the one file, so it has no decision that is about only some."""

        def decision(row: Adjustment) -> tuple:
            return row.question, row.set, row.add, row.is_percent, row.out_of, row.reason

        first, *others = (member.adjustments for member in job.members)
        shared = [r for r in first if all(decision(r) in map(decision, rows) for rows in others)]
        names = ", ".join(member.name for member in job.members)
        grade = self._decide(shared, findings)
        grade.changes.append(
            ScoreChange(None, "", "This is for the whole team. Your own grade is in the gradebook.")
        )
        return Feedback(self.spec, names, grade, result)

    def _to_send(self, feedback: Feedback) -> Feedback:
        if self.show_hidden != "hidden" or not feedback.result:
            return feedback
        return Feedback(self.spec, feedback.name, feedback.grade, without_hidden(feedback.result))


def _reply(
    feedback: Feedback, page: bytes, choice: Choice, submission: Submission
) -> tuple[str, bytes] | None:
    """The feedback in answer to the graded file, or else to another that the LMS knows."""
    main = choice.main
    files = sorted(submission.files, key=lambda f: (f is main, f.attempt, f.upload), reverse=True)
    for file in (file for file in files if file.reply):
        if data := feedback.as_file(file.reply, page):
            return clean(file.reply), data
    return None
