# What reports say about whole tables, by language.
en:
  as_read: how the table was read
  row: row {}
  rows: rows {}
  and_more: "{} and {} more"
  notes:
    totals: "Left out of {table} as a total of other rows: {rows}."
    like_totals: "Counted in {table} as data, although labelled like a total: {rows}."
    headers: "Left out of {table} as a repeat of the column names: {rows}."
    unreadable: "In {table}, {column} could not be read in {rows} ({examples}) and counts as empty there."
    ambiguous_date: "In {table}, {column} was left as text: its dates ({examples}) could be day first or month first."
    ambiguous_number: "In {table}, {column} was left as text: the mark in {examples} could be for decimals or thousands."
    mixed_units: "In {table}, {column} was left as text: it mixes units ({examples})."
  records: rows
  blank: (blank)
  and: " and "
  or: " or "
  others: others
  in_sheet: "{file} (sheet {sheet})"
  periods: {year: year, quarter: quarter, month: month, day: day}
  conditions:
    is: "{column} {value}"
    is_not: "{column} other than {value}"
    "=": "{column} equal to {value}"
    ">": "{column} above {value}"
    ">=": "{column} of at least {value}"
    "<": "{column} below {value}"
    "<=": "{column} of at most {value}"
    between: "{column} from {value} to {last}"
    after: "{column} after {value}"
    since: "{column} on or after {value}"
    before: "{column} before {value}"
    until: "{column} on or before {value}"
    filled: "a {column}"
    empty: "no {column}"
  with: " with {}"
  among: ", among the {} with {}"
  measures:
    count: number of {records}
    distinct: number of different {column} values
    sum: total {column}
    avg: average {column}
    median: median {column}
    max: highest {column}
    min: lowest {column}
    per: "{measure} per {group}, averaged over those with rows,"
    latest: latest {column}
    earliest: earliest {column}
  count_all: "{table} has {count} {records}."
  count: "Of the {total} {records} in {table}, {count} have {conditions}."
  count_one: "Of the {total} {records} in {table}, {count} has {conditions}."
  share: "Of the {total} {records}{with} in {table}, {count} ({share}) have {part}."
  share_of_sum: "Of the {measure} of {total} across the {records}{with} in {table}, those with {part} make up {share} ({count})."
  figure: "The {measure} is {value}, across the {count} {records}{with} in {table}."
  figure_one: "The {measure} is {value}, from the only row{with} in {table}."
  figure_bare: "The {measure} is {value} for the {records}{with} in {table}."
  no_figure: "No row{with} in {table} has a value for {column}."
  leader: "In {table}{among}, the {group} with the {rank} {measure} is {names}, at {value}."
  leaders: "In {table}{among}, {names} tie as the {group} with the {rank} {measure}, at {value} each."
  ranks: {most: highest, least: lowest}
  by: "{measure} by {group}{with}"
  ranking: "In {table}{among}, by {group}, the {rank} {measure} is for {names}."
  breakdown: "In {table}{among}, the {measure} by {group} is: {names}."
  extreme: "In {table}{among}, the {measure} is {names}."
  values: "In {table}{among}, the {group} column has {count} different values: {names}."
  listed: "{table} has {count} {records}{with}: {names}."
  no_rows: "No row{with} is in {table}."
  cut: Only the first {shown} of {count} are listed.
  description: "{table} has {count} rows, with the columns {columns}."
  range: "{column} runs from {low} to {high}."
  read_as: {line: "The question was read so: {}.", rows: the rows, table: the rows, event: no condition}
  unmatched: >-
    No figure is given from {table}, since {words} could not be matched to it. Its columns are {columns}. Ask in its
    own columns and values, or use a language model.
  more_tables: "These tables fit the question too, and were not counted: {}. Choose among them with --source."
  themes:
    columns: [theme, rows, of all, share]
    other: Other
    locator: themes of {}
    heading: Themes in {}
    table: [Rows, Examples]
    count: "{count} of {total} ({share})"
    first: "The most frequent theme in the {column} column of {table}{among} is “{label}”, with {count} of {total} rows ({share})."
    among: ", among the rows with {},"
    next: Next come {}.
    each: "“{label}” with {count} ({share})"
    none: "No theme recurs in the {column} column of {table}: all {total} rows differ."
    by_wording: >-
      {:,} rows were placed by their wording, learnt from a sample that was grouped by meaning. A larger
      RESEARCH_TOOL_SECONDS allows a larger sample.
ko:
  as_read: 표를 읽은 방식
  row: "{}행"
  rows: "{}행"
  and_more: "{} 외 {}개 "
  notes:
    totals: "{table}의 {rows}은 다른 행의 합계이므로 집계에서 제외했습니다."
    like_totals: "{table}의 {rows}은 합계처럼 보이지만 일반 행으로 집계했습니다."
    headers: "{table}의 {rows}은 열 이름이 반복된 것이므로 집계에서 제외했습니다."
    unreadable: "{table}의 {column} 열에서 {rows}의 값({examples})은 읽을 수 없어 빈 값으로 처리했습니다."
    ambiguous_date: "{table}의 {column} 열은 날짜({examples})의 월과 일 순서를 알 수 없어 문자로 두었습니다."
    ambiguous_number: "{table}의 {column} 열은 숫자({examples})의 기호가 소수점인지 자릿수 구분인지 알 수 없어 문자로 두었습니다."
    mixed_units: "{table}의 {column} 열은 단위가 섞여 있어({examples}) 문자로 두었습니다."
  records: 행
  blank: (빈 값)
  and: ", "
  or: " 또는 "
  others: 그 외
  in_sheet: "{file}({sheet} 시트)"
  periods: {year: 연도, quarter: 분기, month: 월, day: 날짜}
  conditions:
    is: "{column} {value}"
    is_not: "{column} {value} 제외"
    "=": "{column} {value}"
    ">": "{column} {value} 초과"
    ">=": "{column} {value} 이상"
    "<": "{column} {value} 미만"
    "<=": "{column} {value} 이하"
    between: "{column} {value} ~ {last}"
    after: "{column} {value} 다음 날부터"
    since: "{column} {value} 이후"
    before: "{column} {value} 전"
    until: "{column} {value}까지"
    filled: "{column} 있음"
    empty: "{column} 없음"
  with: " {} 조건에 맞는"
  among: " {1} 조건에 맞는 {0}을"
  measures:
    count: 건수
    distinct: "{column} 수"
    sum: "{column} 합계"
    avg: "{column} 평균"
    median: "{column} 중앙값"
    max: "{column} 최댓값"
    min: "{column} 최솟값"
    per: "{measure}의 {group} 평균"
    latest: "가장 늦은 {column}"
    earliest: "가장 이른 {column}"
  count_all: "{table}에는 모두 {count}건이 있습니다."
  count: "{table}의 전체 {total}건 중 {conditions} 조건에 맞는 것은 {count}건입니다."
  count_one: "{table}의 전체 {total}건 중 {conditions} 조건에 맞는 것은 {count}건입니다."
  share: "{table}에서{with} {total}건 중 {part} 조건에 맞는 것은 {count}건({share})입니다."
  share_of_sum: "{table}에서{with} {measure} {total} 중 {part} 조건에 맞는 것은 {share}({count})입니다."
  figure: "{table}에서{with} {count}건의 {measure}{topic} {value}입니다."
  figure_one: "{table}에서{with} {count}건의 {measure}{topic} {value}입니다."
  figure_bare: "{table}에서{with} {measure}{topic} {value}입니다."
  no_figure: "{table}에서{with} 행에는 {column} 값이 없습니다."
  leader: "{table}에서{among} {group}별로 보면, {measure}{subject} {rank} 것은 {names}({value})입니다."
  leaders: "{table}에서{among} {group}별로 보면, {measure}{subject} {rank} 것은 {names}(각각 {value})입니다."
  ranks: {most: 가장 큰, least: 가장 작은}
  by: "{with} {group}별 {measure}"
  ranking: "{table}에서{among} {group}별로 보면, {measure}{subject} {rank} 순서는 {names}입니다."
  breakdown: "{table}에서{among} {group}별로 보면, {measure}{topic} {names}입니다."
  extreme: "{table}에서{with} {measure}{topic} {names}입니다."
  values: "{table}에서{with} {group} 값은 {count}가지입니다: {names}."
  listed: "{table}에서{with} 행은 {count}건입니다: {names}."
  no_rows: "{table}에는{with} 행이 없습니다."
  cut: "{count}개 중 처음 {shown}개만 표시했습니다."
  description: "{table}에는 {count}개 행이 있으며, 열은 {columns}입니다."
  range: "{column}의 범위는 {low}부터 {high}까지입니다."
  read_as: {line: "질문을 이렇게 읽었습니다: {}.", rows: 행, table: 행, event: 조건 아님}
  unmatched: >-
    {table}에서 {words}에 해당하는 것을 찾지 못해 집계하지 않았습니다. 열은 {columns}입니다. 표의 열 이름과 값으로
    다시 묻거나 언어 모델을 사용하세요.
  more_tables: "다음 표도 질문에 해당하지만 집계하지 않았습니다: {}. --source로 선택하세요."
  themes:
    columns: [주제, 건수, 전체, 비율]
    other: 기타
    locator: "{} 열의 주제 분류"
    heading: "{} 열의 주제"
    table: [건수, 예시]
    count: "{total}건 중 {count}건({share})"
    first: "{table}의 {column} 열에서{among} 가장 많은 주제는 “{label}” 유형으로, 전체 {total}건 중 {count}건({share})입니다."
    among: " {} 조건에 맞는 행 가운데"
    next: 그다음은 {}입니다.
    each: "“{label}” {count}건({share})"
    none: "{table}의 {column} 열 {total}건에는 반복되는 주제가 없습니다."
    by_wording: >-
      {:,}건은 의미로 분류한 표본의 어휘를 바탕으로 분류했습니다. RESEARCH_TOOL_SECONDS를 늘리면 표본이 커집니다.
