# The words of a change report itself are in jobs/labels.yaml.
en:
  jobs:
    none: No jobs yet. A job asks the same questions again when its documents change, or on a schedule.
    last_run: Last run
    next_run: Next run
    zone: Time zone
    cost: Last run's cost
    no_price: Price unknown
    unscheduled: Not scheduled
    no_worker: No worker
    start_worker: "No worker is running, so nothing will happen at the time of the next run. To start one:"
    run_now: Run now
    refused: The job could not be started.
    latest: Latest report, {}
    earlier: An earlier report, {}.
    to_latest: See the latest
    report_gone: This report's files have been moved, deleted or damaged.
    answers: Answers
    elsewhere: Asked on another machine. The full answer is in the job's report folder.
    history: History
    times: the last of {:,} such runs in a row
    statuses:
      new: First report
      changed: Changed
      unchanged: Unchanged
      failed: Failed
      retrying: Failed, will retry
      interrupted: Interrupted
      not_run: Not run yet
      waiting: Waiting to start…
      running: Running…
      report: Report
    meanings:
      changed: The last run found differences from the report before it.
      unchanged: The last run found nothing that could change an answer.
      failed: The next run will compare with the last good one.
      interrupted: Run it again to go on from where it stopped.
      waiting: You can leave this page.
      running: You can leave this page.
ko:
  jobs:
    none: 아직 작업이 없습니다. 작업을 등록하면 문서가 바뀔 때나 정해진 일정에 같은 질문을 다시 조사합니다.
    last_run: 최근 실행
    next_run: 다음 실행
    zone: 시간대
    cost: 최근 실행 비용
    no_price: 단가 정보 없음
    unscheduled: 일정 없음
    no_worker: 워커 없음
    start_worker: "실행 중인 워커가 없어 예정된 시각이 되어도 작업이 실행되지 않습니다. 다음 명령으로 워커를 시작하세요."
    run_now: 지금 실행
    refused: 작업을 시작하지 못했습니다.
    latest: 최신 보고서({})
    earlier: 이전 보고서({})입니다.
    to_latest: 최신 보고서 보기
    report_gone: 이 보고서의 파일이 옮겨졌거나 삭제 또는 손상되었습니다.
    answers: 답변
    elsewhere: 다른 컴퓨터에서 조사했습니다. 전체 답변은 작업의 보고서 폴더에 있습니다.
    history: 실행 기록
    times: "{:,}회 연속 같은 결과"
    statuses:
      new: 첫 보고서
      changed: 변경 있음
      unchanged: 변경 없음
      failed: 실패
      retrying: 실패, 재시도 예정
      interrupted: 중단됨
      not_run: 실행 전
      waiting: 시작 대기 중…
      running: 실행 중…
      report: 보고서
    meanings:
      changed: 최근 실행에서 이전 보고서와 달라진 점을 찾았습니다.
      unchanged: 최근 실행에서 답변에 영향을 줄 만한 변경을 찾지 못했습니다.
      failed: 다음 실행 때는 마지막으로 성공한 결과와 비교합니다.
      interrupted: 다시 실행하면 멈춘 곳부터 이어서 진행합니다.
      waiting: 이 페이지를 닫아도 계속 진행됩니다.
      running: 이 페이지를 닫아도 계속 진행됩니다.
