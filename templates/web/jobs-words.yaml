en:
  jobs:
    columns: [Job, Status, Last run, Next run, Cost]
    none: No jobs yet. A job asks the same questions again when its documents change, or on a schedule.
ko:
  jobs:
    columns: [작업, 상태, 최근 실행, 다음 실행, 비용]
    none: 아직 작업이 없습니다. 작업을 등록하면 문서가 바뀔 때나 정해진 일정에 같은 질문을 다시 조사합니다.
