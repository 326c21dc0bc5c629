"""All that is done for one submission, on any core: its result, its grades and its pages."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from svmkit.classroom.answers import Answers
from svmkit.classroom.attempts import Choice, choose
from svmkit.classroom.copies import Fingerprints
from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.assign import standing
from svmkit.classroom.decisions.grades import Grade, ScoreChange, decide
from svmkit.classroom.decisions.late import lateness
from svmkit.classroom.decisions.seen import WHOLE, Work
from svmkit.classroom.findings import Findings, findings_of
from svmkit.classroom.pages.feedback import Feedback
from svmkit.classroom.people.identity import words
from svmkit.classroom.people.submissions import Submission, SubmittedFile
from svmkit.classroom.saved_results import SavedResults
from svmkit.grading.prepare import open_key
from svmkit.model.errors import GraderFault
from svmkit.model.result import Result
from svmkit.model.show import clean
from svmkit.model.storage import digest
from svmkit.upload.files import DAMAGED, is_read

FOR_THE_TEAM = "This is for the whole team. Your own grade is in the gradebook."
FOR_THE_WORK = "This is for the work alone. Your own grade is in the gradebook."


@dataclass
class Member:
    """One of those whose work a submission is."""

    label: str
    name: str
    adjustments: list[Adjustment]  # those that count
    all_rows: list[Adjustment]  # with those that another replaces


@dataclass(eq=False)
class Job:
    """A submission to grade."""

    submission: Submission | None  # None for a student who only has adjustments
    members: list[Member]


@dataclass
class GradedSubmission:
    """What comes of a `Job`."""

    findings: Findings
    grades: list[Grade] = field(default_factory=list)  # for each member
    comments: list[str] = field(default_factory=list)  # likewise
    files: dict[str, bytes] = field(default_factory=dict)  # to write into the --out folder
    reply: tuple[str, bytes] | None = None  # to put into feedback.zip


class SubmissionGrader:
    """Turns each `Job` into a `GradedSubmission`. Each core has one."""

    def __init__(
        self,
        folder: Path,
        modes: list[str],
        saved: Path,
        staging: Path,
        with_comments: bool,
        with_quiz: bool,
    ) -> None:
        key = open_key(folder)
        self.spec, self.settings = key.spec, key.assignment.settings
        self.results = SavedResults(key, modes, saved, staging)
        self.fingerprints = Fingerprints(key.spec, key.reference_text)
        self.with_comments, self.with_quiz = with_comments, with_quiz

    def __call__(self, job: Job) -> GradedSubmission:
        graded, choice = self._grade(job.submission)
        findings, result = graded.findings, choice.result if choice else None
        for member in job.members:
            grade = self._decide(member.adjustments, findings)
            feedback = Feedback(self.spec, self.settings, member.name, grade, findings, result)
            graded.grades.append(grade)
            graded.comments.append(feedback.to_send().comment() if self.with_comments else "")
            folder, code = f"students/{member.label}", result.code if result else ""
            graded.files[f"{folder}/results.json"] = feedback.results()
            graded.files[f"{folder}/feedback.html"] = feedback.page
            graded.files[f"{folder}/code.py"] = code.encode(errors="replace")
        if job.submission and choice:
            if len(job.members) > 1 or job.submission.may_be_a_team:
                feedback = self._for_the_team(job, job.submission, feedback)
            elif job.submission.is_unconfirmed:
                feedback = self._without_personal_rows(job.members[0], feedback)
            graded.reply = _reply(feedback.to_send(), choice, job.submission)
        return graded

    def _grade(self, submission: Submission | None) -> tuple[GradedSubmission, Choice | None]:
        if submission is None:
            numbers = [WHOLE, *(question.number for question in self.spec.scored)]
            return GradedSubmission(Findings(work=dict.fromkeys(numbers, Work(None, "none")))), None
        digests = []

        def grade(files: list[SubmittedFile]) -> Result:
            result, saved_as = self.results.result(files)
            digests.append(saved_as)
            return result

        try:
            choice = choose(submission.files, grade)
        except (GraderFault, *DAMAGED) as fault:
            cause = fault.for_student if isinstance(fault, GraderFault) else ""
            findings = Findings(fault=clean(str(fault)) or type(fault).__name__, cause=cause)
            return GradedSubmission(findings), None
        attempt = min((file.attempt for file in choice.files), default=0)
        is_typed = all(answer.text for answer in choice.result.written)
        beside = [file for file in submission.files if file.attempt >= attempt or not is_typed]
        answers = Answers(choice.result, beside, self.spec)
        findings = self._findings(submission, choice)
        findings.digests, findings.written = digests, answers.by_question
        findings.work = _work(choice, findings)
        if self.with_quiz and choice.result.file:
            try:
                findings.quiz = self.results.quiz(choice.files, choice.result)
            except (GraderFault, *DAMAGED) as fault:
                findings.no_quiz = clean(f"the grader failed, so run this again: {fault}")
        files = {f"answers/{name}": data for name, data in answers.files.items()}
        return GradedSubmission(findings, files=files), choice

    def _findings(self, submission: Submission, choice: Choice) -> Findings:
        findings, used = findings_of(choice.result, self.spec), choice.used or choice.files
        findings.looks = [*submission.doubts, *choice.looks, *findings.looks]
        findings.is_late = any(file.is_late for file in used)
        findings.handed_in = max((file.time for file in used if file.time), default=None)
        findings.unused = [
            (clean(file.item.name, 300), "another version or attempt counts")
            for file in submission.files
            if is_read(file.name) and file not in choice.files
        ]
        statements = [excerpt.text for excerpt in choice.result.excerpts]
        findings.fingerprint, findings.is_published = self.fingerprints(statements)
        return findings

    def _decide(self, rows: list[Adjustment], findings: Findings) -> Grade:
        scores, policy = findings.scores, self.settings.late
        if scores is None and not findings.fault and any(row.question for row in rows):
            scores = dict.fromkeys((q.number for q in self.spec.graded), 0.0)  # marked on paper
        late = lateness(policy, findings.handed_in, rows) if policy and findings.handed_in else None
        return decide(rows, scores, self.spec, late)

    def _for_the_team(self, job: Job, submission: Submission, own: Feedback) -> Feedback:
        """Every member reads the one file, so it has no decision that is about only some."""

        def decision(row: Adjustment) -> Adjustment:
            return replace(row, replaces=None, marked_at="", answer_read="", file="")

        first, *others = (member.all_rows for member in job.members)
        shared = [r for r in first if all(decision(r) in map(decision, rows) for rows in others)]
        if not others:  # who the other members are is not known
            team = words(submission.team)
            shared = [row for row in first if row.answer_read or words(row.student) == team]
        grade = self._decide(standing(shared), own.findings)
        if grade.unmarked and not own.grade.unmarked:  # each member has a mark of their own
            grade.total, grade.unmarked = "See the gradebook", []
        grade.changes.append(ScoreChange(None, FOR_THE_TEAM))
        return replace(own, name=", ".join(member.name for member in job.members), grade=grade)

    def _without_personal_rows(self, member: Member, own: Feedback) -> Feedback:
        """A row on a question is about the work. One on the total may be about the student."""
        rows = [row for row in member.adjustments if row.question]
        if rows == member.adjustments:
            return own
        grade = self._decide(rows, own.findings)
        grade.changes.append(ScoreChange(None, FOR_THE_WORK))
        return replace(own, grade=grade)


def _work(choice: Choice, findings: Findings) -> dict[int, Work]:
    """What a decision on each question, or on the whole, is a decision on."""
    result = choice.result
    work = {q.number: Work(q.score, result.work[str(q.number)]) for q in result.questions}
    work |= {number: Work(None, answer.digest) for number, answer in findings.written.items()}
    unread = (
        [] if result.file else [(file.name, file.attempt, file.upload) for file in choice.files]
    )
    whole = digest([its.digest for its in work.values()], unread)[:12]
    return work | {WHOLE: Work(findings.score, whole)}


def _reply(feedback: Feedback, choice: Choice, submission: Submission) -> tuple[str, bytes] | None:
    """The feedback in answer to the graded file, or else to another that the LMS knows."""
    main = choice.main
    files = sorted(submission.files, key=lambda f: (f is main, f.attempt, f.upload), reverse=True)
    for file in (file for file in files if file.reply):
        if data := feedback.as_file(file.reply):
            return clean(file.reply), data
    return None
