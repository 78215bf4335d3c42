import { catalogue } from "./catalogue";

/** What teams and spectators read. */
export const text = catalogue({
  lead: ["Team contests on one device, against the clock.", "在同一设备上限时比拼的团队赛。"],
  none: ["No contests yet", "暂无比赛"],
  noneHelp: [
    "An admin makes a contest and appoints its organisers.",
    "比赛由管理员创建并指定组织者。",
  ],
  newContest: ["New contest", "新建比赛"],
  contest: ["Contest", "比赛"],
  sections: ["Parts of the contest", "比赛栏目"],
  overview: ["Overview", "概览"],
  scoreboard: ["Scoreboard", "排行榜"],
  submissions: ["Submissions", "提交记录"],
  messages: ["Messages", "公告与答疑"],
  teams: ["Teams", "队伍"],
  organise: ["Organise", "组织"],

  starts: ["Start", "开始时间"],
  freezes: ["Freeze", "封榜时间"],
  ends: ["End", "结束时间"],
  startsIn: ["Starts in", "距开始"],
  endsIn: ["Ends in", "距结束"],
  virtualEndsIn: ["Your virtual run ends in", "距虚拟参赛结束"],
  frozen: ["Frozen", "已封榜"],
  entered: ["Entered", "已报名"],
  organiser: ["Organiser", "组织者"],
  organisers: ["Organisers", "组织者"],
  scoring: ["Scoring", "计分方式"],
  visibility: ["Who can enter", "参赛范围"],
  teamSize: ["Team size", "队伍人数"],
  upTo: ["Up to {count}", "最多 {count} 人"],
  languages: ["Languages", "语言"],
  submissionLimit: ["Submissions for each problem", "每题提交次数上限"],
  libraries: ["Libraries", "算法库"],
  noLibraries: ["No CUB or Thrust", "禁用 CUB 和 Thrust"],
  rules: ["Rules", "规则"],
  icpcRules: [
    "Most problems solved wins, then least penalty: the minutes to each first accept, plus {minutes} for each rejection before it. Compile errors are free.",
    "通过题数多者胜，其次比较罚时：每题首次通过时的分钟数，加上此前每次未通过的 {minutes} 分钟。编译错误不计罚时。",
  ],
  speedRules: [
    "A correct answer earns the problem's points. Your best time adds its speed points, times the square root of your share of the roofline. Best entries are timed again after the end.",
    "答案正确即得基础分；最佳用时另得速度分，按屋顶线占比的平方根折算。比赛结束后将对各队的最佳提交重新计时。",
  ],

  problemsHidden: ["The problems appear at the start", "题目将在比赛开始时公布"],
  noProblems: ["This contest has no problems yet", "本场比赛还没有题目"],
  label: ["Label", "题号"],
  points: ["Points", "分值"],
  pointsAndSpeed: ["{points} + {speed} for speed", "{points} + 速度分 {speed}"],
  yourResult: ["Your result", "你的成绩"],
  practise: ["Practise", "练习"],
  watching: [
    "You are in no team of this contest, so you can read but not submit.",
    "你未加入本场比赛的队伍，可以阅读题目，但不能提交。",
  ],
  rehearsing: [
    "You are an organiser, so what you submit here is practice. Everyone sees practice on a public problem.",
    "你是组织者，在此提交将作为练习。公开题目的练习记录所有人可见。",
  ],
  over: ["The contest has ended, so it takes no more submissions.", "比赛已结束，不再接受提交。"],

  team: ["Team", "队伍"],
  yourTeam: ["Your team", "你的队伍"],
  teamName: ["Team name", "队名"],
  affiliation: ["Affiliation", "所属单位"],
  members: ["Members", "队员"],
  createTeam: ["Create a team", "创建队伍"],
  createTeamHelp: [
    "Create a team and send its link to your teammates, or open the link that one of them sent you.",
    "创建队伍后把邀请链接发给队友，或者打开队友发来的链接。",
  ],
  needsInvitation: [
    "To enter, open the organisers' invitation link, or a teammate's.",
    "请通过组织者或队友的邀请链接报名。",
  ],
  signInToEnter: ["Sign in to enter", "登录后即可报名"],
  rostersLocked: ["Rosters were locked at the start.", "比赛开始后队伍名单已锁定。"],
  teamLink: ["Link that invites to the team", "队伍邀请链接"],
  newLink: ["Replace the link", "更换链接"],
  editTeam: ["Edit", "编辑"],
  leave: ["Leave the team", "退出队伍"],
  leaveHelp: ["A team ends with its last member.", "最后一名队员退出后，队伍将被删除。"],
  join: ["Join the team", "加入队伍"],
  joinHelp: [
    "You have been invited to a team. You can be in one team of each contest.",
    "你收到了入队邀请。每场比赛只能加入一支队伍。",
  ],
  noTeams: ["No teams yet", "暂无队伍"],
  unranked: ["Unranked", "不计名次"],
  disqualified: ["Disqualified", "已取消资格"],

  virtual: ["Virtual run", "虚拟参赛"],
  startVirtual: ["Start a virtual run", "开始虚拟参赛"],
  virtualHelp: [
    "Take the contest against the board as it was recorded, minute by minute. Your clock starts at once, and you get one run.",
    "与逐分钟回放的历史排行榜同场竞技。开始后立即计时，每人限一次。",
  ],
  virtualResult: ["See your place", "查看你的名次"],

  views: ["Which board", "排行榜视图"],
  projector: ["Projector", "投影模式"],
  leaveProjector: ["Back to the contest", "返回比赛"],
  frozenHelp: [
    "The board is frozen: it shows nothing that was submitted since the freeze.",
    "已封榜：排行榜不显示封榜后的任何提交。",
  ],
  juryHelp: ["Teams cannot see this board while it is frozen.", "封榜期间参赛队伍看不到此榜单。"],
  revealing: ["The reveal is under way. Cells to go: {count}.", "正在揭榜，还剩 {count} 格。"],
  reconnecting: ["Live updates stopped. Connecting again…", "实时更新已中断，正在重新连接…"],
  solved: ["Solved", "通过"],
  penalty: ["Penalty", "罚时"],
  tries: ["{count} {count|try|tries}", "{count} 次"],
  pending: ["Pending", "待定"],
  rejected: ["Not solved", "未通过"],
  first: ["First to solve", "首个通过"],
  fastest: ["Fastest", "最快"],
  minuteHelp: ["Large figures are minutes from the start.", "大号数字为开赛后的分钟数。"],
  awards: ["Awards", "奖项"],
  winner: ["Winner", "冠军"],
  second: ["Second place", "亚军"],
  third: ["Third place", "季军"],
  beginReveal: ["Begin the reveal", "开始揭榜"],
  nextStep: ["Next step", "下一步"],
  finishReveal: ["Finish the reveal", "完成揭榜"],

  all: ["All", "全部"],
  noSubmissions: ["No submissions yet", "暂无提交"],
  submission: ["Submission", "提交"],

  noMessages: ["No announcements or questions yet", "暂无公告或提问"],
  announcement: ["Announcement", "公告"],
  question: ["Question", "提问"],
  ask: ["Ask a question", "提问"],
  askHelp: [
    "Only the organisers read it, unless they answer for every team.",
    "提问仅组织者可见，除非他们选择公开回复。",
  ],
  announce: ["Announce", "发布公告"],
  answer: ["Answer", "回复"],
  correct: ["Correct", "更正"],
  forAll: ["Show it to every team", "向所有队伍公开"],
  answeredForAll: ["Answered for all", "已公开回复"],
  unanswered: ["Waiting for an answer", "等待回复"],
  message: ["Text", "内容"],
  general: ["General", "一般问题"],
  newMessage: ["From the organisers: {text}", "组织者消息：{text}"],
  unread: ["{count} new", "{count} 条新消息"],
});

export const states = catalogue({
  upcoming: ["Upcoming", "未开始"],
  running: ["Running", "进行中"],
  ended: ["Ended", "已结束"],
  final: ["Final", "成绩已确定"],
});

export const scorings = catalogue({
  icpc: ["ICPC", "ICPC 赛制"],
  speed: ["Speed", "速度赛制"],
});

export const visibilities = catalogue({
  public: ["Anyone", "任何人"],
  invitation: ["By invitation", "凭邀请"],
  private: ["Private", "不公开"],
});

export const views = catalogue({
  public: ["Public", "公开榜"],
  jury: ["Jury", "裁判榜"],
  virtual: ["Your virtual run", "你的虚拟参赛"],
});
