// What search knows of Korean and English: endings, spelling, and the words that questions are made of.
export const HANGUL = /[가-힣]/;

const PARTICLE =
  "이란|이라는|이라고|이라|이냐|인가|인지|인데|이다|이며|이고|이면|입니다|일까|이야|이에요|예요|에서|에게|으로|부터|까지|처럼|보다|마다|" +
  "하는|하기|하다|한다|하니까|했는데|하는데|했더니|할지|하면|하고|하여|해서|하려면|하나|할까|해야|해도|하지|되는|된다|되면|되나|으면|[은는이가을를의에와과로도만란나랑들요한할된인일임]";
export const ENDING = new RegExp(`^(?:${PARTICLE}){1,3}$`);
const SUFFIX = /^(.{2,}?)(?:는지|는가|는데|니까|나요|려면|[어아][요야서도]|으?면|[기고지다게성적])$/;

// Words that say nothing of what is sought.
export const FILLER = new RegExp(
  "^(?:an?|the|of|in|on|at|to|for|from|with|by|as|about|between|and|or|vs|versus|is|are|be|was|do|does|did|can|should|" +
    "i|my|me|we|you|it|its|this|that|there|if|what|whats|which|how|why|when|where|get|use|using|need|have|has|" +
    "not|no|too|than|so|very|highly|really|much|tell|tells|say|says|would|could|will|am|were|your|our|meant|meaning|definition|define|explain|explained|review|intro|introduction|" +
    "(?:무엇|뭐|뭔|무슨|어떻게|어떤|언제|대해|대한|알려|않|안[되돼]|있[는을나으어]|하[는나면기]|해[야도]|되[는나]|돼|쓰[는나면]|써[야도])[가-힣]*|" +
    "(?:뜻|의미|개념|정의|설명|경우|때|것|법)[은는이가을의에]?|왜|안|및|수|좀)$",
);

// Everyday words that stand for one another. Those of statistics are in docs/terms.tsv.
const group = (text) => text.split(",").map((name) => name.trim());
const groups = (text) => text.trim().split("\n").map(group);
// These say what kind of answer is wanted. They break ties, and a section need not have them.
export const HINTS = groups(`
  interpret,interpretation,read,해석,읽기,읽는,보는,뜻
  proof,prove,show that,derive,derivation,증명,유도,도출,보여라,보이시오
  calculate,compute,solve,solving,solution,formula,공식,수식,계산,구하기,구하는,구하
  difference,differ,차이,차이점,다르다,다른
  reason,why,이유,까닭,왜
  remedy,fix,repair,handle,deal,해결,대책,처리,대처,해결법
  check,detect,detection,diagnose,확인,점검,탐지,판단,진단
  make,create,만들기,만드는,만들어야,작성
  method,방법
  problem,problems with,problems of,drawback,pitfall,문제,문제점,단점,위험
  error message,warning,오류,에러,경고
  property,성질,특징
  relation,relationship,관계
  result,output,결과,출력
  rule of thumb,기준
  avoid,prevent,방지,피하는
  convert,바꾸기,바꾸는,변경
  basic,기본,기초
  term,항`);
// These ask for one kind of section, as outputs/search.py marks them.
export const PARTS = {
  exercises: group(`exercises,practice,practice problems,practice questions,problems,problem set,homework,quiz,exam,exam questions,solutions,
    연습문제,연습,문제 풀이,기출,기출문제,과제,퀴즈,시험 문제,예상 문제,해답`),
  example: group("by hand,worked example,manually,손으로,손으로 풀기,손으로 푸는,손계산,손풀이,수기 계산,예제"),
  summary: group("summary,recap,key points,요약,요점"),
  reading: group("further reading,references,bibliography,참고문헌,더 읽을거리"),
};
// A group that starts with a term adds to its names. terms.tsv would bar these from the book's prose.
export const ALIKE = groups(`
  regression line,회귀식,회귀방정식
  F-test,F 통계량
  fitted value,ŷ,y hat
  partial F-test,hierarchical regression,위계적 회귀,위계적 회귀분석
  variance inflation factor,공차,공차한계
  Breusch–Pagan test,heteroscedasticity test,homoscedasticity test,등분산 검정,등분산성 검정,이분산 검정,이분산성 검정
  multicollinearity,correlated predictors
  residual plot,residuals vs fitted
  polynomial regression,quadratic term,squared term
  standardised coefficient,beta weight
  Nagelkerke,나겔커크,네이겔커크
  McFadden,맥파든
  probit,프로빗
  load,import,불러오기,읽어 오기
  font,폰트,글꼴
  geometry,geometric,projection,기하학적
  analysis,분석
  formula sheet,cheat sheet,공식 모음,공식 정리,공식집
  notation,symbol,기호,표기법
  assumption,assume,가정
  choose,choice,chosen,select,pick,선택,고르기,고르는,고른,고를,정하기,정하는,정한
  remove,delete,drop,exclude,제거,삭제,제외
  missing value,missing data,missing,NaN,결측,결측값,결측치,빈칸
  data,dataset,데이터,자료,데이터셋
  model,모형,모델
  test,검정,검증,테스트
  plot,graph,chart,그림,그래프,플롯
  log,logarithm,로그
  zero,0
  minimise,minimum,최소화,최솟값,최소값
  maximise,maximum,최대화,최댓값,최대값
  flip,reverse,뒤집,바뀌,바뀐,바뀜,반대
  quadratic,parabola,이차항,제곱항,포물선
  nonlinear,curved,curvature,비선형,곡선
  decomposition,decompose,partition,split,분해
  rare,imbalance,불균형
  time series,time order,시계열
  Excel,엑셀
  Python,파이썬
  scikit-learn,sklearn,사이킷런
  β̂,beta hat,베타 햇
  XᵀX,X'X
  x̄,x bar
  σ²,sigma squared,시그마 제곱
  β,beta
  ϵ,ε,epsilon,엡실론
  λ,lambda,람다
  ρ,rho
  σ,sigma,시그마
  χ²,chi-squared,카이제곱`);

// Not the same thing, but a passage on one is often the answer to a question on another.
export const RELATED = groups(`
  slope,regression coefficient,coefficient,기울기,계수
  heteroscedasticity,homoscedasticity,constant variance,equal variances,unequal variances,이분산,등분산
  autocorrelation,independence,correlated errors,자기상관,독립
  maximum likelihood estimator,maximum likelihood method,maximum likelihood,likelihood,가능도
  outlier,influential observation,이상점,영향관측
  categorical variable,dummy variable,범주형,가변수`);

const GAP = "[ \\-–−_.·(^<>=]";

export const tokens = (text) => text.replace(/['’]s\b|['’]/gi, "").match(/[가-힣]+|(?:[^\P{L}가-힣]\p{M}*)+|\d+/gu) ?? [];

// Small raised and lowered characters become plain ones, in place: R² is found as R2.
export const flattened = (text) => text.replace(/[²³¹⁰-⁹₀-₉ₐ-ₜᵢⱼᵀ]/g, (small) => small.normalize("NFKC"));

// Enough of a stem to join plurals, participles, and British and American spelling.
export const stem = (word) =>
  word.toLowerCase().replace(/^(.{3,}?)(?:ices|ix|ies|is|es|e|y)$|^(.{2,}[^s])s$|^(.{4,})(?:ing|ed)$|^(.{3,}at)(?:ion|or)s?$/, "$1$2$3$4").replaceAll("z", "s");
const INFLECTION = "(?:['’]?s|e|es|is|ix|ices|y|ies|[tlp]?ed|[tlp]?ing|ions?|ors?)?";

// A word that is no term also finds its relatives: significance finds significant.
const DERIVATION = "at|ation|an[ct]|en[ct]|ion|it|al|l|iv";
const root = (word) => stem(word).replace(new RegExp(`^(.{6,}?)(?:${DERIVATION})$`), "$1");

function wordPattern(word, reach) {
  const spelt = (text) => [...text].map((letter) => ({ s: "[sz]", ŷ: "(?:ŷ|y\u0302)" })[letter] ?? letter);
  if (word.length < 3 || !/^[a-z]+$/i.test(word)) return spelt(word).join("");
  if (reach === "start") return `${spelt(word).join("")}[a-z]*`;
  const related = reach === "relatives" && word.length > 5;
  const letters = spelt(related ? root(word) : stem(word)).join(word.length > 5 ? "[ -]?" : ""); // scatterplot, scatter plot
  return letters + (related ? `(?:${DERIVATION})?` : "") + INFLECTION;
}

// The source of a regular expression for the text. `reach` widens it to "relatives", or to words that it is the "start" of.
// Korean may be spaced anywhere but after its first syllable: 이 분산 is not 이분산.
export function pattern(text, reach) {
  const words = tokens(text.normalize("NFKC"));
  const parts = words.map((word, i) =>
    HANGUL.test(word) ? word[0] + [...word.slice(1)].join(" ?") : wordPattern(word, reach === "start" && i < words.length - 1 ? "" : reach),
  );
  const end = /\d$/.test(text) ? "(?!\\.?\\d)" : /[a-z]$/i.test(text) ? "(?![a-z])" : "";
  return `${/^[a-z\d]/i.test(text) ? "\\b" : ""}${parts.join(`${GAP}{0,3}`)}${end}`;
}

// The text, then the text with ever more of it taken for particles and endings.
export const bareForms = (text, shortest = 2) => [
  text,
  ...[...text].map((_, cut) => text.slice(0, -cut)).filter((rest) => rest.length >= shortest && ENDING.test(text.slice(rest.length).trim())),
];

export const koreanStem = (word) => word.replace(SUFFIX, "$1");

// How many letters must be added, dropped, changed or exchanged, counted up to `most` + 1.
// Hangul is compared by its letters, not its syllables: 잔챠 is one slip from 잔차.
export function slips(typed, meant, most) {
  const count = (a, b, left) => {
    if (a === b) return 0;
    if (!left || Math.abs(a.length - b.length) > left) return left + 1;
    let at = 0;
    while (a[at] === b[at]) at++;
    const skips = [[1, 1], [1, 0], [0, 1], ...(a[at] === b[at + 1] && a[at + 1] === b[at] ? [[2, 2]] : [])];
    return 1 + Math.min(...skips.map(([i, j]) => count(a.slice(at + i), b.slice(at + j), left - 1)));
  };
  return count(typed.normalize("NFD"), meant.normalize("NFD"), most);
}
