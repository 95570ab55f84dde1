ko:
  has no text: 글자가 없습니다
