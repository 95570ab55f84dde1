en:
  rows:
    one: "{:,} row"
    many: "{:,} rows"
    range: "{:,}–{:,} of {:,}"
    download: Download CSV
    themes: Themes
    columns: {of_all: in all, all_rows: all rows, "n": rows with a value, matching: matching, percent: percent}
    figures: All figures in this result
    cited: The query, and what was cited
    checked: Worked out again from these rows alone, the figure is the same.
    grouped: These are the rows that were counted. A model judged which theme each belongs to.
    listed: These are the rows that the citation quotes.
    none: No row went into this figure.
    joined: They come from several tables. Each row is listed once, although a join may use it more than once.
    choose: This citation covers several figures, with different rows. Choose one to see its rows.
    untold: The rows behind this figure cannot be told for certain, so none are shown. Ask again, for this figure alone.
ko:
  rows:
    one: "{:,}개 행"
    many: "{:,}개 행"
    range: "전체 {2:,}개 중 {0:,}–{1:,}"
    download: CSV 내려받기
    themes: 주제
    columns: {of_all: 전체, all_rows: 전체 행, "n": 값이 있는 행, matching: 조건에 맞음, percent: 비율}
    figures: 이 결과의 모든 수치
    cited: 쿼리와 인용 내용
    checked: 이 행들만으로 다시 계산해도 같은 수치가 나옵니다.
    grouped: 집계에 포함된 행입니다. 각 행의 주제는 모델이 판단했습니다.
    listed: 인용된 행입니다.
    none: 이 수치에 포함된 행이 없습니다.
    joined: 여러 표에서 가져온 행입니다. 조인에서 여러 번 쓰인 행도 한 번만 표시합니다.
    choose: 이 인용에는 근거 행이 서로 다른 수치가 여러 개 있습니다. 행을 보려면 수치를 하나 선택하세요.
    untold: 이 수치의 근거가 된 행을 확실히 가려낼 수 없어 표시하지 않습니다. 이 수치만 따로 다시 질문해 보세요.
