import { type Intent, isEveryday, type Mention } from './mention.ts';

/** How one language marks a keyword's part in a sentence. `before` patterns end at the keyword; `after` ones start there. */
interface Grammar {
  script: RegExp;
  /** "mode" and the like, which belongs to the keyword. */
  modeNoun: RegExp;
  stop: { before?: RegExp; after?: RegExp };
  /** A negation, a person or a topic. */
  veto: { before: RegExp; after: RegExp };
  /** The keyword is the means, or the object of "use". */
  use: { before?: RegExp; after: RegExp };
  /** A sentence that asks or narrates, unless it is a `request` in the form of a question. */
  noOrder: RegExp;
  request: RegExp;
}

const KOREAN: Grammar = {
  script: /[가-힣]/,
  modeNoun: /^ ?(?:모드|루프|방식|스킬)/,
  stop: { after: /^[을를]? ?(?:좀 )?(?:꺼|끄고|중지|중단|취소|종료|멈춰|그만)(?!하지|.*(?:방법|어떻게|\?))/ },
  veto: {
    before: /(?:동료|친구|팀장|담당자|테슬라) ?$/,
    after: new RegExp(
      [
        '^(?:이|가|은|는|란|의|에|와|과|랑|도|만|처럼|보다|한테|께|라[는고]|인|입|였|예요|으?로(?:부터|는|인해| 인해))',
        '^ (?:한테|에게|께|[은는가의랑] )|^ ?(?:사용|실행) ?(?:금지|안 |불가)',
        '^ ?(?:님|씨|없이|말고|빼고|대신|금지|아니|관련|버튼|옵션|테이블|컬럼|함수|변수|클래스|모듈|파일|폴더|브랜치|기능|설정|키워드|사용법|설명|문서|뜻|때문|같은|안 |필요 ?없|뭐|무엇)',
        '^(?:[을를]|으?로)? ?(?:절대 |아직 )?(?:(?:쓰|하|켜|돌리|(?:사용|실행|시작|진행|이용) ?하)(?:지|면|는)|안 |못 |쓸 필요|뭘|뭐|무엇)',
        '^으?로 (?:이름을? )?(?:바꿔|변경)',
      ].join('|'),
    ),
  },
  use: { after: /^(?:으?로|[을를]? ?(?:좀 )?(?:사용|이용|활용|실행|시작|적용|가동|써|켜|돌려|해|부탁))/ },
  noOrder: /(?:\?|(?:나요|까요?|가요|는지|뭐야|[었았했렸됐](?:다|어요?|습니다|는데|네요?))[.!]?)$/,
  request: /줄래|주실|주시겠|주겠|줄 ?수/,
};

const JAPANESE: Grammar = {
  script: /[ぁ-ヿ]/,
  modeNoun: /^ ?(?:モード|ループ|スキル)/,
  stop: { after: /^ ?[をは]?(?:止めて|やめて|(?:停止|中止|終了|解除|キャンセル)(?:して|[。!]?$))/ },
  veto: {
    before: /(?:同僚の|友人の|担当の|テスラの) ?$/,
    after: new RegExp(
      [
        '^ ?(?:は|が|の|と|って|に|も|や|へ|から|より|みたい|なし|無し|抜き|以外|禁止|不要|じゃな|さん|くん|君|氏|様|先生|関数|変数|画面|機能|設定|関連|だ|です|で[はも]|でき|でした)',
        '^ ?[をで]?(?:絶対に?)?(?:使わ|使う(?:な|の|と|必要|方法|べき)|やらな|(?:使用|実行|起動|利用|開始)?(?:しな|せず|する(?:な|と|方法)))',
        '^ ?で(?:何が|何を|なにが)',
        // Katakana joined to the keyword makes a compound noun.
        '^[ァ-ヿ]',
      ].join('|'),
    ),
  },
  use: {
    after:
      /^ ?(?:で|を?(?:使っ|使い(?!方)|使用|利用|実行|起動|開始|始め|有効|オン|回し|かけ|お願い|頼む|よろしく|して))/,
  },
  noOrder: /(?:\?|(?:ますか|ですか|のか|かな|た|ています|ている)[。.!]?)$/,
  request: /くれ[るまな]|もらえ|いただけ|お願い/,
};

const CHINESE: Grammar = {
  script: /[一-鿿]/,
  modeNoun: /^ ?(?:模式|循环|循環|方式|技能)/,
  stop: { before: /(?:^|[,请請 ])(?:停止|取消|关闭|關閉|关掉|退出|结束|結束|停用) ?$/ },
  veto: {
    before: new RegExp(
      [
        '(?:不|别|別|勿|无需|無需|禁|避免|没有?|沒有?)(?!要?停)[^,]{0,5} ?$',
        '(?:如何|怎么|怎麼|怎样|什么|什麼|解释|解釋|介绍|介紹|说明|說明|昨天|上次|之前|刚才)[^,]{0,8} ?$',
        '(?:问|問|问问|告诉|告訴|给|給|和|跟|与|與|找|叫|关于|關於|的|是|同事|谢谢|感谢|喜欢|了解|修改|删除|删掉|搜索|成|为|把|对|特斯拉|一下) ?$',
      ].join('|'),
    ),
    after:
      /^ ?(?:是|的|说|說|先生|老师|和|跟|与|與|昨天|今天|刚|已经|已經|有|会|會|在|能做|可以|不|没|沒|太|很|这个|這個|功能|模块|函数|变量|字段|按钮|文件|目录|分支|配置|文档|关键|相关|怎么|怎麼|如何|什么|什麼|为什么|好像|总是|时|写的|提交了|禁止)/,
  },
  use: {
    before:
      /(?:用|启动|啟動|[开開][启啟]?|运行|運行|执行|執行|进入|進入|开始|開始|通过|透過|以|切换到|让|请|請|帮我|幫我) ?$/,
    after: /^ ?一下/,
  },
  noOrder: /(?:\?|[吗嗎呢][。.!]?)$/,
  request: /帮我|幫我|你能|能不能|能否|麻烦|[请請](?![问問])/,
};

/** Japanese comes before Chinese, since it is written with Chinese characters too. */
export function grammarOf(text: string): Grammar | undefined {
  return [KOREAN, JAPANESE, CHINESE].find(({ script }) => script.test(text));
}

/** An object particle with any verb but "use": the keyword is what the request works on. */
const OBJECT = /^(?:[을를]| ?を)/;
const CHOICE = /^[ ,、].*(?:어떤|어느|중에?|どちら|どっち|どれ|哪|还是|還是)/;

export function cjkIntent({ word, before, after }: Mention, grammar: Grammar): Intent {
  const { modeNoun, stop, veto, use, noOrder, request } = grammar;
  const rest = after.replace(modeNoun, '');
  const leads = /(?:^|[,、:] ?)$/.test(before);
  // `ccg: …?` puts the question to the mode, and so does asking ccg to choose.
  if (leads && (rest.startsWith(':') || (word === 'ccg' && CHOICE.test(rest) && !veto.after.test(rest))))
    return 'start';
  if (noOrder.test(rest) && !request.test(before + rest)) return undefined;
  if (stop.before?.test(before) || stop.after?.test(rest)) return 'stop';
  if (veto.before.test(before) || veto.after.test(rest)) return undefined;
  if (use.before?.test(before) || use.after.test(rest)) return 'start';
  if (OBJECT.test(rest) || (word === 'Ralph' && rest === after && !/^[ ,、]/.test(rest))) return undefined;
  const trails = before.endsWith(' ') && /^[。.!]*$/.test(rest);
  return leads || trails || !isEveryday(word) ? 'start' : undefined;
}
