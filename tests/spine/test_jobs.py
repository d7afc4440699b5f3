import errno
from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from annotation.models import Job
from annotation.services import jobs
from annotation.services.watch import PATIENCE, Watch
from annotation.text import InputError

calls = []


def note(job, word="ran"):
    calls.append(word)


def refuse(job):
    raise InputError("page 3 is blank")


def fill_disk(job):
    raise OSError(errno.ENOSPC, "No space left on device")


def be_shut_down(job):
    jobs.hand_back()


def cancel_itself(job):
    jobs.cancel(job.key)
    jobs.report(job, 1, 2)
    calls.append("went on")


@pytest.fixture(autouse=True)
def no_calls_yet():
    calls.clear()


def ask(project, function=note, **arguments):
    return jobs.enqueue(function, project, key="k", queue="data", **arguments)


def set_running(job, seconds_ago, **fields):
    then = timezone.now() - timedelta(seconds=seconds_ago)
    Job.objects.filter(pk=job.pk).update(
        **{"state": "running", "attempt": 1, "heartbeat": then, "dispatched": then} | fields
    )


def keep_watch(beats, between=lambda: None):
    watch = Watch(["data"])
    for _ in range(beats + 1):
        between()
        watch.beat()


def test_a_task_that_arrives_twice_runs_its_job_once(project):
    job = ask(project, word="once")
    jobs.run_job.call(job.pk)
    jobs.run_job.call(job.pk)
    assert calls == ["once"]


def test_asking_again_before_the_job_starts_adds_none(project):
    assert ask(project) == ask(project)


def test_a_job_waits_for_the_running_one_with_its_key(project):
    set_running(ask(project), seconds_ago=1)
    second = ask(project)
    jobs.run_job.call(second.pk)
    second.refresh_from_db()
    assert (calls, second.state) == ([], "pending")


def test_a_dead_workers_job_is_sent_again_and_done(project):
    job = ask(project)
    set_running(job, seconds_ago=60)
    keep_watch(PATIENCE)
    assert [task.args_kwargs["args"] for task in DBTaskResult.objects.all()] == [[job.pk]]
    jobs.run_job.call(job.pk)
    assert (calls, jobs.latest_job("k").state) == (["ran"], "done")


@pytest.mark.parametrize("cause", ["the database was locked", "its clock is an hour slow", "it was slow before"])
def test_a_living_workers_job_is_left_to_it_though(project, cause):
    job = ask(project)
    set_running(job, seconds_ago=3600, attempt=2 if "before" in cause else 1)
    if "clock" in cause:
        keep_watch(3 * PATIENCE, lambda: set_running(job, seconds_ago=3600))
    else:
        keep_watch(PATIENCE if "before" in cause else 1)
    jobs.run_job.call(job.pk)
    assert (calls, DBTaskResult.objects.count()) == ([], 0)


def test_a_worker_taken_for_dead_stops_at_its_next_report(project):
    slow = jobs.claim(ask(project).pk)
    keep_watch(PATIENCE)
    assert jobs.claim(slow.pk).attempt == 2
    with pytest.raises(jobs.Stopped):
        jobs.report(slow, 1, 2)


def test_a_job_that_keeps_killing_its_worker_is_given_up(project):
    job = ask(project)
    set_running(job, seconds_ago=60, attempt=jobs.MAX_ATTEMPTS, heartbeat=None)
    jobs.run_job.call(job.pk)
    assert calls == []
    assert "died 5 times" in jobs.latest_job("k").error


def test_a_failure_keeps_its_cause(project):
    ask(project, refuse)
    jobs.run_pending()
    job = jobs.latest_job("k")
    assert (job.state, job.error) == ("failed", "page 3 is blank")


def test_a_cancelled_job_stops(project):
    ask(project, cancel_itself)
    jobs.run_pending()
    assert (calls, jobs.latest_job("k").state) == ([], "cancelled")


def test_a_full_disk_is_waited_out_and_named_in_the_end(project):
    job = ask(project, fill_disk)
    for attempt in range(1, jobs.MAX_ATTEMPTS + 1):
        assert jobs.latest_job("k").active
        jobs.run_job.call(job.pk)
        keep_watch(PATIENCE * attempt)
    assert "No space left" in jobs.latest_job("k").error


def test_stopping_the_workbench_never_uses_up_a_jobs_attempts(project):
    job = ask(project, be_shut_down)
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        jobs.run_job.call(job.pk)
    assert jobs.claim(job.pk).attempt == 1


def test_a_queue_that_is_down_fails_no_request_and_loses_no_job(project, monkeypatch):
    job = ask(project)
    with monkeypatch.context() as patch:
        patch.setattr(DBTaskResult.objects, "create", lambda **_: fill_disk(job))
        jobs.dispatch(job)
    assert not DBTaskResult.objects.exists()
    Job.objects.update(dispatched=timezone.now() - timedelta(minutes=1))
    keep_watch(0)
    assert DBTaskResult.objects.count() == 1


def test_no_failure_is_final_while_the_disk_is_full(project, monkeypatch):
    monkeypatch.setattr(jobs, "LEAST_FREE_BYTES", 2**60)
    ask(project, refuse)
    jobs.run_pending()
    assert jobs.latest_job("k").active
