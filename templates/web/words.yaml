# The page's own words, by language. A report keeps the language of its question.
en:
  language: English
  skip: Skip to the content
  offline: The server does not answer. If it was restarted, open the new address that it printed.
  corpus: Corpus
  previous: Previous
  next: Next
  no_reports: No reports yet. Each question that you ask is saved here.
  nav: {ask: Ask, documents: Documents, grid: Grid, reports: Reports, jobs: Jobs}
  welcome:
    title: Add a folder to begin
    lede: Run this in a terminal, with the folder that holds your documents. They are read where they lie, and never changed.
    done: I have added one
  error:
    title: That did not work
    address: There is nothing at this address.
    home: New question
  ask:
    title: What do you want to know?
    lede: Every statement comes with a quote that you can check in one click.
    label: Question
    placeholder: Ask a question, compare options or request a summary
    button: Ask
    local: Answers are quoted from the documents, and nothing leaves this machine.
    sent_to: The question and the passages found go to {}.
    limit: Use only some files
    limit_hint: Tick files or whole folders. With none ticked, every file is used.
    more_files: "{:,} more: type part of a name to find them."
    recent: Recent reports
  documents:
    count: "Documents: {:,}"
    unread_count: "not read: {:,}"
    embedded: Search by meaning covers {:,} of {:,} passages; sync to complete it.
    find: Find a file by name or title
    read: Read
    unread: Not read, or only in part
    pages: "{:,} pages"
    none: Nothing has been read yet. Sync to read the folder.
    no_match: No file has that in its name or title.
    as_read: The text as it was read, which is what search sees.
    files: "{:,} files"
    conflicts: Find contradictions
  profile:
    title: Title
    subject: About
    status: Standing
    effective: In force from
    dated: Dated
    amends: Amends
    edition_of: Newest edition
    statuses: {current: Current, draft: Draft, archived: Archived, amendment: Amendment, future: Not yet in force}
    note: Worked out from the file and its name, and used when sources disagree. Correct it in research-profiles.yaml.
  compare:
    title: Compare two documents
    old: Before
    new: After
    button: Compare
    with_newest: Compare with the newest edition
    with_another: Compare with another document
  reports:
    find: Find a report by its question
    every_corpus: Every corpus
    no_match: No report matches.
    follows: follow-up to “{}”
    by_job: Job
    outdated: {archived: Source archived, superseded: Source superseded, changed: Source changed, file_changed: File changed}
  sync:
    button: Sync now
    looking: Looking for changes…
    done: "Synced: {added:,} added, {updated:,} updated, {removed:,} removed, {unchanged:,} unchanged."
  stages: {Reading: Reading files, Embedding: Preparing search by meaning, Indexing: Building the index}
  statuses:
    complete: Complete
    partial: Partial
    no_evidence: No direct answer
    waiting: Waiting
    running: Running
    interrupted: Interrupted
    damaged: Damaged
    new: New
    changed: Changed
    unchanged: Unchanged
    failed: Failed
  run:
    doing:
      waiting: Waiting for other questions to finish…
      preparing: Checking the folder and loading the models…
      running: Researching…
      stopping: Stopping once this step ends. What was found will be kept…
    stop: Stop
    stop_hint: Stop, and keep what has been found as a partial report
    retrying: A request failed and will be tried again.
    interrupted: This run was interrupted before it saved a report.
    resume: "To finish it from where it stopped, run:"
    again: Ask again
    earlier: Earlier questions
    later: Follow-ups
    follow_up: Ask a follow-up
    how: Plan, steps and budget
    excel: Download Excel
    word: Download Word
    html: Download HTML
    plan: Plan
    log: Steps taken
    steps: Steps
    calls: Tool calls
    seconds: Seconds
    tokens: Tokens
    cost: Cost
    found: "{} found"
    checked: "{} accepted, {} rejected"
    outcomes: {failed: failed, repeated: repeated, skipped: skipped}
  tools:
    search_documents: Search
    find_answer: Find the answer
    ask_table: Work out from a table
    read_section: Read a section
    summarise: Pick the main statements
    timeline: Put decisions in order
    find_term: Fill in the comparison
    read_on: Read on
    name_files: List documents
    compare_editions: Compare two files
    lookup: Look up
    read_file: Read
    list_documents: List documents
    calculator: Calculate
    word_count: Count words
    recall: Recall evidence
    query_table: Query a table
    find_themes: Find themes
    chart: Draw a chart
    web_search: Search the web
    save_report: Name the report
    finish: Check the statements
  source:
    label: Source
    close: Close
    zoom: Zoom
    whole: Read the whole document
    as_cited: "As it was cited:"
    not_on_picture: The quote cannot be marked on this page's picture, so it is marked in the text read from it.
    changed: This file has changed since it was cited. The quote is still in it; check that it means the same.
    quote_gone: This file has changed since it was cited, and the quote is no longer in it. Ask again for a current answer.
    stale: This file has changed or gone since it was last read. This is its text from then; sync to read it again.
    result_stale: This file has changed or gone since this result was worked out. Ask again for a current answer.
    gone: This file is no longer in the corpus.
    no_corpus: This report's corpus was removed. Run research ingest on its folder to see the source.
ko:
  language: 한국어
  skip: 본문으로 건너뛰기
  offline: 서버가 응답하지 않습니다. 서버를 다시 시작했다면 새로 출력된 주소를 여세요.
  corpus: 자료
  previous: 이전
  next: 다음
  no_reports: 아직 보고서가 없습니다. 질문하면 보고서가 여기에 저장됩니다.
  nav: {ask: 질문, documents: 문서, grid: 검토표, reports: 보고서, jobs: 작업}
  welcome:
    title: 폴더를 추가해 시작하세요
    lede: 터미널에서 문서가 있는 폴더를 지정해 아래 명령을 실행하세요. 문서는 읽기만 하며 변경하지 않습니다.
    done: 추가했습니다
  error:
    title: 요청을 처리하지 못했습니다
    address: 이 주소에 해당하는 페이지가 없습니다.
    home: 새 질문
  ask:
    title: 무엇이 궁금하신가요?
    lede: 모든 문장에 인용문이 붙고, 클릭 한 번으로 원문을 확인할 수 있습니다.
    label: 질문
    placeholder: 궁금한 점을 묻거나 비교, 요약을 요청해 보세요
    button: 질문하기
    local: 답변은 문서에서 그대로 발췌하며, 어떤 내용도 외부로 전송하지 않습니다.
    sent_to: "질문과 검색된 구절이 전송되는 곳: {}"
    limit: 일부 파일만 사용
    limit_hint: 파일이나 폴더를 선택하세요. 아무것도 선택하지 않으면 모든 파일을 사용합니다.
    more_files: "{:,}개가 더 있습니다. 이름의 일부를 입력해 찾으세요."
    recent: 최근 보고서
  documents:
    count: 문서 {:,}개
    unread_count: 읽지 못한 파일 {:,}개
    embedded: 의미 검색은 {1:,}개 구절 중 {0:,}개에 적용됩니다. 동기화하면 완료됩니다.
    find: 이름이나 제목으로 파일 찾기
    read: 읽은 파일
    unread: 전부 또는 일부를 읽지 못한 파일
    pages: "{:,}쪽"
    none: 아직 읽은 파일이 없습니다. 동기화하면 폴더를 읽습니다.
    no_match: 이름이나 제목이 일치하는 파일이 없습니다.
    as_read: 파일에서 읽어 들인 텍스트이며, 검색은 이 내용을 대상으로 합니다.
    files: 파일 {:,}개
    conflicts: 어긋나는 내용 찾기
  profile:
    title: 제목
    subject: 대상
    status: 효력
    effective: 시행일
    dated: 작성일
    amends: 변경 대상
    edition_of: 최신판
    statuses: {current: 현행, draft: 초안, archived: 보관본, amendment: 변경 합의, future: 시행 전}
    note: 파일의 내용과 이름에서 추정한 정보이며, 출처끼리 어긋날 때 판단에 쓰입니다. research-profiles.yaml에서 고칠 수 있습니다.
  compare:
    title: 두 문서 비교
    old: 변경 전
    new: 변경 후
    button: 비교하기
    with_newest: 최신판과 비교
    with_another: 다른 문서와 비교
  reports:
    find: 질문으로 보고서 찾기
    every_corpus: 모든 자료
    no_match: 일치하는 보고서가 없습니다.
    follows: “{}”의 후속 질문
    by_job: 작업
    outdated: {archived: 원문 보관됨, superseded: 새 판 있음, changed: 원문 변경됨, file_changed: 파일 변경됨}
  sync:
    button: 지금 동기화
    looking: 변경 사항을 확인하는 중…
    done: "동기화 완료: 추가 {added:,}개, 수정 {updated:,}개, 삭제 {removed:,}개, 변경 없음 {unchanged:,}개"
  stages: {Reading: 파일을 읽는 중, Embedding: 의미 검색을 준비하는 중, Indexing: 색인을 만드는 중}
  statuses:
    complete: 완료
    partial: 부분 완료
    no_evidence: 직접적인 답 없음
    waiting: 대기 중
    running: 진행 중
    interrupted: 중단됨
    damaged: 손상됨
    new: 신규
    changed: 변경됨
    unchanged: 변경 없음
    failed: 실패
  run:
    doing:
      waiting: 앞선 질문이 끝나기를 기다리는 중…
      preparing: 폴더를 확인하고 모델을 불러오는 중…
      running: 조사하는 중…
      stopping: 이번 단계가 끝나면 중지합니다. 지금까지 찾은 내용은 저장됩니다…
    stop: 중지
    stop_hint: 중지하고 지금까지 찾은 내용을 부분 보고서로 저장합니다
    retrying: 요청이 실패하여 다시 시도합니다.
    interrupted: 보고서를 저장하기 전에 실행이 중단되었습니다.
    resume: "중단된 지점부터 이어서 진행하려면 다음 명령을 실행하세요:"
    again: 다시 질문하기
    earlier: 이전 질문
    later: 후속 질문
    follow_up: 이어서 질문하기
    how: 계획, 진행 단계, 사용량
    excel: Excel 내려받기
    word: Word 내려받기
    html: HTML 내려받기
    plan: 계획
    log: 진행 단계
    steps: 단계
    calls: 도구 호출
    seconds: 시간(초)
    tokens: 토큰
    cost: 비용
    found: "{}건 찾음"
    checked: 통과 {}건, 제외 {}건
    outcomes: {failed: 실패, repeated: 중복, skipped: 건너뜀}
  tools:
    search_documents: 검색
    find_answer: 답 찾기
    ask_table: 표에서 집계
    read_section: 조항 읽기
    summarise: 주요 문장 고르기
    timeline: 결정 사항을 날짜순으로 정리
    find_term: 비교표 채우기
    read_on: 이어서 읽기
    name_files: 문서 목록
    compare_editions: 두 파일 비교
    lookup: 항목 조회
    read_file: 읽기
    list_documents: 문서 목록
    calculator: 계산
    word_count: 단어 수 세기
    recall: 근거 다시 보기
    query_table: 표 조회
    find_themes: 주제 찾기
    chart: 차트 그리기
    web_search: 웹 검색
    save_report: 보고서 이름 지정
    finish: 내용 검증
  source:
    label: 원문
    close: 닫기
    zoom: 확대
    whole: 문서 전체 보기
    as_cited: "인용 당시의 내용:"
    not_on_picture: 이 쪽의 이미지에는 인용문을 표시할 수 없어, 읽어 들인 텍스트에 표시했습니다.
    changed: 인용한 뒤에 파일이 변경되었습니다. 인용문은 남아 있으나 의미가 같은지 확인하세요.
    quote_gone: 인용한 뒤에 파일이 변경되어 인용문을 더 이상 찾을 수 없습니다. 최신 답변을 받으려면 다시 질문하세요.
    stale: 마지막으로 읽은 뒤에 파일이 변경되었거나 삭제되었습니다. 아래는 당시의 텍스트이며, 동기화하면 다시 읽습니다.
    result_stale: 이 결과를 계산한 뒤에 파일이 변경되었거나 삭제되었습니다. 최신 답변을 받으려면 다시 질문하세요.
    gone: 이 파일은 더 이상 자료에 없습니다.
    no_corpus: 이 보고서의 자료가 삭제되었습니다. 원문을 보려면 해당 폴더에 research ingest를 실행하세요.
