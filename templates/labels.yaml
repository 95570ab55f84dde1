# The report's own words, by language.
en:
  answer: Answer
  findings: Findings
  conflicts: Where sources disagree
  calculations: Calculations
  gaps: Not found
  rejected: Rejected by the checks
  rejected_note: These failed verification and are not findings.
  failures:
    quote: its quote was not found in the cited source
    figures: it has a figure that its evidence does not state
    placement: it does not belong in its table cell
    length: it is past the report's length limit
    support: its quote does not bear it out
    unrelated: the sources do not disagree about the same thing
  unread: Files not read
  references: References
  about: About this report
  no_evidence: No answer was found, and no passage came close. The documents may still cover this in other words.
  only_near: No direct answer was found. These are the closest passages; they may or may not settle the question.
  nearest: Closest passages
  yes_no: {"yes": "Yes, as the language model reads it.", "no": "No, as the language model reads it."}
  chosen_by: The sentences were chosen with the help of {}.
  none_accepted: No statement passed the checks.
  none_yet: No answer had been found by then.
  partial: Partial report
  digest: {label: Extracts, text: "These are selected quotations, not the whole of what the documents say. For a written report, set OPENAI_API_KEY, or give --base-url for a local model."}
  missing_models:
    keywords: {label: Keyword search only, text: "Passages in other words than the question's were not found, and a passage that no model could judge is not given as an answer."}
    some: {label: Some local models were missing, text: "Answers and disagreements are more likely to have been missed."}
    cause: "Could not load or download: {}. Ask again when the cause is mended, or copy the models from another machine (see docs/settings.md)."
  advice: Advice
  doubtful: "Doubtful: the quote may not support this"
  calculation: calc.
  agreeing: "{} independent sources"
  more: and {} more, listed in the JSON
  more_in_report: and {} more in the report
  saved: Report
  missing: {not_found: not found, unreadable: file unreadable, rejected: failed the checks, not_reached: not reached}
  scan_title: Where do the documents contradict each other?
  differences: Differences
  changes:
    title: What changed from {} to {}
    counts: "Differences: {:,} ({})."
    none: No difference was found in the text.
    kinds: {figure: Figure changed, changed: Wording changed, added: Added, removed: Removed, moved: Moved}
    whole_file: the whole file
    method: "Files compared: {documents}; date: {date}. Code compared their text sentence by sentence, ignoring layout, letter case and the numbers of clauses."
  grid:
    title: "Grid: {}"
    heading: Grid
    counts: "Rows: {:,}; questions: {}. Cells {}."
    states: {answered: answered, unsure: unsure, not_found: not found, unreadable: file unreadable, not_reached: not reached}
    local: local models
    method: The grid's clauses were chosen with the help of {}, and code has found each in its source. A value is the clause's own words; a yes or no is the language model's reading. "Not found" does not prove that a document is silent.
    legend:
      - Point at a cell to see its clause. The sheet Clauses lists them all, and each source links to its file.
      - A cell in quotation marks is the clause itself, where no short value could be taken from it.
      - A yellow cell is unsure. It shows the closest passage, which may not answer the question.
      - A period holds its approximate length in days, so that it sorts. Do not calculate with it.
  sheets: {document: Document, subject: Subject, source: Source, open: open, clauses: Clauses, question: Question, state: State, value: Value, clause: Clause, about: About, change: Change, before: Before, after: After}
  origins: {question: from the question, assumption: assumed}
  kinds: {web: web source, code: tool output, query: query result}
  exhibits: {chart: Chart, illustration: Illustration, analysis: Analysis}
  exhibit_notes:
    chart: Drawn by code from cited figures.
    illustration: A model-generated illustration, not evidence.
    analysis: "Model-written analysis: the code was run as shown, but its logic was not checked."
  web_queries: "These queries left this machine for web search: {}"
  effective: effective {}
  standings: {archived: archived, draft: draft, future: not yet in force, amendment: amendment}
  resolutions:
    amendment: "The first applies: an amendment replaces the other."
    later_effective_date: "The first applies: its document took effect later."
    others_not_in_force: "The first applies: the rest are archived, drafts or not yet in force."
    only_one_dated: "The first applies: no other document in force says when it took effect."
    later_edition: "The first applies: it is the latest edition."
    undecided: The documents do not say which of these prevails; confirm before relying on any.
  rulings:
    disagree: The sources disagree.
    applies:
      amendment: "The one that applies is the amendment, {source}."
      later_effective_date: "The one that applies is {source}, the last to take effect ({date})."
      only_one_dated: "The one that applies is {source}, in force since {date}."
      later_edition: "The one that applies is {source}, the latest edition."
      others_not_in_force: "Only {source} is in force."
    it_says: "It says: “{quote}”"
    other:
      effective: "{source}, effective {date}, says: “{quote}”"
      dated: "{source}, dated {date}, says: “{quote}”"
      undated: "The undated {source} says: “{quote}”"
      amended: "Before that, {source} said: “{quote}”"
      archived: "The version in {source} is archived."
      draft: "The version in {source} is a draft."
      future: "From {date}, {source} says: “{quote}”"
    more: "Further values are listed below: {}."
    undecided: The sources disagree, and nothing in them says which applies.
  steps:
    search: "Search: {}"
    read: "Read: {}"
    rank: Choose the statements that answer, and compare the sources
    newer: A newer document may bear on this
    only_archived: "No direct answer was found in a current document. {} is archived, and may no longer hold."
    changed: "Changed from “{}” to “{}”"
    added: "Added: “{}”"
    removed: "Removed: “{}”"
    no_changes: No difference was found between the text of {} and of {}.
    claims_shown: "{} of {} statements are shown. Raise RESEARCH_MAX_CLAIMS for the rest."
    more_may_match: Only the closest passages were read, so the list may be incomplete.
    unsearched_across: "{} passages in another language were searched only by keyword. `research ingest` prepares them."
    read_locally: "The local reader stood in for the language model: {}."
    editions_left_out: "{}: its {} oldest editions were not compared."
    compared: "Covered: {:,} of {:,} sentences in {:,} documents; {:,} of {:,} close pairs were judged. Sheets and table rows of several figures are left out, and a document is not compared with itself."
    estimate: "Cells to read with {model}: {cells:,}, about {tokens:,} tokens; cost: {cost}."
    cells_left: "Cells not reached: {:,}. Run it again to read only those."
    undated: "Rows with no date to compare: {} of {}. They may come earlier or later."
    no_conflict: No contradiction was found. Statements in very different words are not compared.
    unfinished_scan: Not everything was compared, so the documents may still contradict each other.
    too_long: "Pairs too long to judge: {:,}, in {}."
    comparison: Comparison
    cannot_choose: Choosing among them needs a language model; ask to compare them on what matters to you, such as price.
    file_count: "Documents read in this folder: {:,}."
    files: Documents
    possible: May also match
    summarise_title: "Notes on {}"
    timeline_title: "Timeline of {}"
    everything: these documents
    quoted_from: "The extracts come from {:,} of the {:,} documents. Name a topic or a file for more."
    left_undated: "Documents with no date, which a timeline cannot place: {:,}."
    no_more: "{} says no more after that."
    why: "{} Why is that?"
    too_many: "Not researched, as the question has too many parts: {}"
    first_files: Only the first {} of {} documents were read. Name a topic, or use --source.
    not_worked_out: The figures above are quoted, not worked out. A calculation from them needs a language model.
  stops:
    max_steps: the step limit was reached
    max_tool_calls: the limit on tool calls was reached
    max_seconds: the time limit was reached, which --max-seconds raises
    max_tokens: the token limit was reached
    max_cost: the cost limit was reached
    loop: the search was repeating itself
    no_progress: further searches found nothing new
    search_failed: a search did not finish in time
    no_finish: the model did not hand in a report
    refused: the model declined the request
    context: the model's context was too small
    provider_error: the model's provider failed
    stopped: it was stopped by the user
  searched: "Corpus: {corpus}; documents searched: {documents}; date: {date}."
  limited: Limited to {}.
  takeover:
    small_context: Code led the research, because the context of {} is too small for that.
    no_calls: Code led the research, because {} made no usable tool call.
    no_report: Code led the research, because {} handed in no findings.
  written_by:
    extractive: Statements are quoted from the documents or computed by code; no language model wrote them.
    llm: Written by {}.
  checked: Code has found each quote in its source, and each figure in its evidence.
  checked_document: Code has found each quote in its source, and checked the figures against the evidence.
  own_words: Whatever has no reference is the writer's own.
  read_again: A second reading checked every sentence against the evidence.
  checked_locally: Not every sentence had a second reading; small local models checked the rest, and they miss more.
  read: "Documents read: {} of {} ({} whole, {} in part)."
  marks:
    doubtful: "Doubtful: the source may not support this"
    unreferenced: "Unverified: no source is given"
    unchecked: "Unverified: this could not be checked"
    withdrawn: failed the checks
  columns: columns
  vectors: Search by meaning covered {} of {} passages, and search by keyword all of them; run research ingest to complete it.
  plan: "Plan: {}"
  usage: "Steps: {steps}; tool calls: {tool_calls}; time: {seconds} s"
  tokens: "tokens: {:,}; cost: {}"
  unknown: unknown
ko:
  answer: 답변
  findings: 확인된 내용
  conflicts: 출처 간 불일치
  calculations: 계산
  gaps: 찾지 못한 내용
  rejected: 검증에서 제외된 내용
  rejected_note: 아래 내용은 검증을 통과하지 못했으며 사실로 확인되지 않았습니다.
  failures:
    quote: 인용문을 출처에서 찾지 못함
    figures: 근거에 없는 수치가 포함됨
    placement: 표의 해당 칸에 맞지 않음
    length: 보고서 분량 한도를 넘음
    support: 인용문이 뒷받침하지 않음
    unrelated: 같은 사안에 대한 불일치가 아님
  unread: 읽지 못한 파일
  references: 출처
  about: 보고서 정보
  no_evidence: 답이나 가까운 내용을 찾지 못했습니다. 문서에 다른 표현으로 적혀 있을 수도 있습니다.
  only_near: 직접적인 답은 찾지 못했습니다. 가장 가까운 내용은 다음과 같으며, 질문의 답이 아닐 수도 있습니다.
  nearest: 가장 가까운 내용
  yes_no: {"yes": 예 (언어 모델의 판단), "no": 아니요 (언어 모델의 판단)}
  chosen_by: "문장을 고르는 데 사용한 모델: {}"
  none_accepted: 검증을 통과한 내용이 없습니다.
  none_yet: 중단 시점까지 답을 찾지 못했습니다.
  partial: 부분 보고서
  digest: {label: 발췌, text: "문서에서 골라 인용한 문장이며 문서의 전체 내용은 아닙니다. 글로 쓴 보고서가 필요하면 OPENAI_API_KEY를 설정하거나 --base-url로 로컬 모델을 지정하세요."}
  missing_models:
    keywords: {label: 키워드 검색만 사용함, text: "질문과 표현이 다른 내용은 찾지 못했으며, 모델이 판단하지 못한 내용은 답으로 제시하지 않습니다."}
    some: {label: 일부 로컬 모델 없음, text: "답이나 출처 간 불일치를 놓쳤을 가능성이 평소보다 높습니다."}
    cause: "불러오거나 내려받지 못한 모델: {}. 원인을 해결한 뒤 다시 묻거나 다른 컴퓨터에서 모델을 복사하세요(docs/settings.md 참고)."
  advice: 제안
  doubtful: "확인 필요: 인용문이 이 내용을 뒷받침하지 않을 수 있음"
  calculation: 계산
  agreeing: "독립된 출처 {}곳"
  more: 외 {}건 (JSON 파일 참고)
  more_in_report: 외 {}건 (보고서 참고)
  saved: 보고서
  missing: {not_found: 찾지 못함, unreadable: 파일을 읽지 못함, rejected: 검증 실패, not_reached: 미처리}
  scan_title: 문서끼리 어긋나는 곳은 어디인가요?
  differences: 달라진 내용
  changes:
    title: "변경 내용: {} → {}"
    counts: "달라진 곳: {:,}건 ({})."
    none: 본문에서 차이를 찾지 못했습니다.
    kinds: {figure: 수치 변경, changed: 문구 변경, added: 추가, removed: 삭제, moved: 이동}
    whole_file: 파일 전체
    method: "비교한 파일: {documents}개, 작성일: {date}. 본문을 문장 단위로 비교했으며 배치, 대소문자, 조항 번호는 무시했습니다."
  grid:
    title: "검토표: {}"
    heading: 검토표
    counts: "행 {:,}개, 질문 {}개. 칸 수는 {}."
    states: {answered: 답변, unsure: 불확실, not_found: 찾지 못함, unreadable: 파일을 읽지 못함, not_reached: 미처리}
    local: 로컬 모델
    method: "조항을 고른 모델: {}. 모든 조항이 원문에 있음을 코드로 확인했습니다. 값은 조항의 표현 그대로이며, 예/아니요는 언어 모델의 판단입니다. ‘찾지 못함’이 문서에 그 내용이 없다는 뜻은 아닙니다."
    legend:
      - 칸에 마우스를 올리면 조항이 보입니다. 조항 시트에 모두 있으며, 출처를 누르면 파일이 열립니다.
      - 따옴표로 묶인 칸은 짧은 값을 뽑을 수 없어 조항을 그대로 옮긴 것입니다.
      - 노란 칸은 불확실합니다. 가장 가까운 내용이며 질문의 답이 아닐 수 있습니다.
      - 기간은 정렬을 위해 대략의 일수로 저장되어 있습니다. 계산에는 쓰지 마세요.
  sheets: {document: 문서, subject: 대상, source: 출처, open: 열기, clauses: 조항, question: 질문, state: 상태, value: 값, clause: 조항, about: 정보, change: 구분, before: 변경 전, after: 변경 후}
  origins: {question: 질문에 제시됨, assumption: 가정}
  kinds: {web: 웹 출처, code: 도구 실행 결과, query: 조회 결과}
  exhibits: {chart: 차트, illustration: 삽화, analysis: 분석}
  exhibit_notes:
    chart: 인용한 수치로 코드가 그린 차트입니다.
    illustration: 모델이 생성한 삽화이며 근거 자료가 아닙니다.
    analysis: 모델이 작성한 분석입니다. 코드는 그대로 실행되었으나 논리는 검증되지 않았습니다.
  web_queries: "웹 검색을 위해 외부로 전송된 검색어: {}"
  effective: "{} 시행"
  standings: {archived: 보관본, draft: 초안, future: 시행 전, amendment: 변경 합의}
  resolutions:
    amendment: 변경 합의에 따른 첫 번째 값이 우선합니다.
    later_effective_date: 시행일이 더 늦은 첫 번째 값이 우선합니다.
    others_not_in_force: 나머지는 보관본, 초안 또는 시행 전 문서이므로 첫 번째 값이 우선합니다.
    undecided: 어느 쪽이 우선하는지 문서에 나와 있지 않으므로 확인이 필요합니다.
    only_one_dated: 유효한 문서 중 시행일이 적힌 것은 첫 번째뿐이므로 그 값이 우선합니다.
    later_edition: 가장 최근 판인 첫 번째 값이 우선합니다.
  rulings:
    disagree: 출처마다 내용이 다릅니다.
    applies:
      amendment: "적용되는 문서는 변경 합의인 {source}입니다."
      later_effective_date: "적용되는 문서는 가장 늦은 {date}에 시행된 {source}입니다."
      only_one_dated: "적용되는 문서는 {date}부터 시행 중인 {source}입니다."
      later_edition: "적용되는 문서는 가장 최근 판인 {source}입니다."
      others_not_in_force: "현재 유효한 문서는 {source}뿐입니다."
    it_says: "그 내용은 다음과 같습니다. “{quote}”"
    other:
      effective: "{source}({date} 시행)의 내용은 다음과 같습니다. “{quote}”"
      dated: "{source}({date} 작성)의 내용은 다음과 같습니다. “{quote}”"
      undated: "{source}(날짜 없음)의 내용은 다음과 같습니다. “{quote}”"
      amended: "변경 전 {source}의 내용은 다음과 같습니다. “{quote}”"
      archived: "{source}의 내용은 다르지만 보관본입니다."
      draft: "{source}의 내용은 다르지만 초안입니다."
      future: "{date}부터 시행될 {source}의 내용은 다음과 같습니다. “{quote}”"
    more: "그 밖의 값 {}개는 아래에 있습니다."
    undecided: 출처마다 내용이 다르며, 어느 쪽이 우선하는지는 문서에 나와 있지 않습니다.
  steps:
    editions_left_out: "{}: 오래된 판 {}개는 비교하지 않았습니다."
    compared: "비교 범위: 문서 {2:,}개의 문장 {1:,}개 중 {0:,}개, 비슷한 문장 {4:,}쌍 중 {3:,}쌍 판정. 스프레드시트, 수치가 여럿인 표의 행, 한 문서 안의 불일치는 제외됩니다."
    estimate: "{model}이(가) 읽을 칸: {cells:,}개, 약 {tokens:,} 토큰, 비용: {cost}."
    cells_left: "미처리 칸: {:,}개. 다시 실행하면 그 칸만 읽습니다."
    undated: "비교할 날짜가 없는 행: {1}개 중 {0}개. 이 문서들이 더 이르거나 늦을 수 있습니다."
    no_conflict: 불일치를 찾지 못했습니다. 표현이 크게 다른 문장은 비교되지 않습니다.
    cannot_choose: 그중 하나를 고르려면 언어 모델이 필요합니다. 가격처럼 중요한 기준을 정해 비교를 요청해 보세요.
    file_count: "이 폴더에서 읽은 문서: {:,}개."
    files: 문서
    possible: 해당할 수도 있는 항목
    summarise_title: "{} 요약"
    timeline_title: "{} 연표"
    everything: 문서
    quoted_from: "문서 {1:,}개 중 {0:,}개에서 발췌했습니다. 더 보려면 주제나 파일을 지정하세요."
    left_undated: "날짜가 없어 연표에 넣지 못한 문서: {:,}개."
    no_more: "{}에는 그 뒤의 내용이 없습니다."
    why: "{} 그 이유는 무엇인가요?"
    search: "검색: {}"
    read: "읽기: {}"
    rank: 답이 되는 문장을 고르고 출처를 비교
    newer: 관련이 있을 수 있는 더 최근 문서
    only_archived: "현행 문서에서는 직접적인 답을 찾지 못했습니다. {} 문서는 보관본이므로 지금은 유효하지 않을 수 있습니다."
    changed: "변경: “{}” → “{}”"
    added: "추가: “{}”"
    removed: "삭제: “{}”"
    no_changes: "{}, {} 두 문서의 본문에서 차이를 찾지 못했습니다."
    claims_shown: "{1}개 중 {0}개만 표시했습니다. 나머지를 보려면 RESEARCH_MAX_CLAIMS를 늘리세요."
    more_may_match: 가장 가까운 구절만 읽었으므로 목록이 완전하지 않을 수 있습니다.
    unsearched_across: "다른 언어로 된 구절 {}개는 키워드로만 검색했습니다. `research ingest`를 실행하면 모두 준비됩니다."
    read_locally: "언어 모델 대신 로컬 모델이 읽었습니다: {}."
    unfinished_scan: 모두 비교하지는 못했으므로 문서 간 불일치가 남아 있을 수 있습니다.
    too_long: "너무 길어 판정하지 못한 문장: {:,}쌍({})."
    comparison: 비교
    too_many: "질문 항목이 너무 많아 조사하지 않음: {}"
    first_files: 문서 {1}개 중 처음 {0}개만 읽었습니다. 주제를 지정하거나 --source를 사용하세요.
    not_worked_out: 위 수치는 문서에서 인용한 것이며 계산하지 않았습니다. 계산하려면 언어 모델이 필요합니다.
  stops:
    max_steps: 단계 수 한도에 도달했습니다
    max_tool_calls: 도구 호출 한도에 도달했습니다
    max_seconds: 시간 한도(--max-seconds)에 도달했습니다
    max_tokens: 토큰 한도에 도달했습니다
    max_cost: 비용 한도에 도달했습니다
    loop: 같은 검색이 반복되었습니다
    no_progress: 더 검색해도 새 근거가 나오지 않았습니다
    search_failed: 검색이 제한 시간 안에 끝나지 않았습니다
    no_finish: 모델이 보고서를 제출하지 않았습니다
    refused: 모델이 요청을 거부했습니다
    context: 모델의 컨텍스트 길이가 부족했습니다
    provider_error: 모델 제공자에서 오류가 발생했습니다
    stopped: 사용자가 중단했습니다
  searched: "자료: {corpus}, 검색한 문서: {documents}개, 작성일: {date}"
  limited: "검색 범위: {}"
  takeover:
    small_context: "{} 모델의 컨텍스트가 작아 코드가 조사를 진행했습니다."
    no_calls: "{} 모델이 도구를 제대로 호출하지 못해 코드가 조사를 진행했습니다."
    no_report: "{} 모델이 결과를 제출하지 않아 코드가 조사를 진행했습니다."
  written_by:
    extractive: 모든 내용은 문서에서 발췌하거나 코드로 계산했으며 언어 모델이 작성하지 않았습니다.
    llm: "작성 모델: {}"
  checked: 모든 인용문이 원문에 있고 모든 수치가 근거에 있음을 코드로 확인했습니다.
  checked_document: 모든 인용문이 원문에 있음을 코드로 확인하고 수치를 근거와 대조했습니다.
  own_words: 출처 번호가 없는 문장은 작성자 자신의 말입니다.
  read_again: 모든 문장을 근거와 대조해 다시 읽었습니다.
  checked_locally: 다시 읽지 못한 문장은 작은 로컬 모델로 검증했으며, 이 경우 오류를 더 많이 놓칩니다.
  read: "읽은 문서: {1}개 중 {0}개(전체 {2}개, 일부 {3}개)"
  marks:
    doubtful: "확인 필요: 출처가 이 내용을 뒷받침하지 않을 수 있음"
    unreferenced: "미확인: 출처 없음"
    unchecked: "미확인: 검증하지 못함"
    withdrawn: 검증 실패
  columns: 열
  vectors: 의미 검색은 {1}개 구절 중 {0}개에만 적용되었고 키워드 검색은 전체에 적용되었습니다. research ingest를 실행하면 완료됩니다.
  plan: "조사 계획: {}"
  usage: "단계: {steps}, 도구 호출: {tool_calls}회, 소요 시간: {seconds}초"
  tokens: "토큰: {:,}, 비용: {}"
  unknown: 알 수 없음
