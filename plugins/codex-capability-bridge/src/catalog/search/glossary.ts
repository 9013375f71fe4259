/**
 * Chinese words of software and office work. Each entry is `English words=Chinese words`, ended by ";" or a line
 * break. Any of the Chinese words stands for any of the English ones, the first most of all.
 */
export const GLOSSARY = `
image picture=图片 图像 图 影像 配图 生图 出图;photo image=照片 相片 摄影 写真;draw=画 绘制 绘画 绘图 画图 作画 手绘
illustration image=插画 插图 配图;icon=图标;logo=标志 徽标 商标;poster=海报 宣传画;cover=封面 头图 首图;banner=横幅
avatar portrait image=头像 肖像;wallpaper image=壁纸;comic=漫画 连环画 条漫;sprite=精灵图 像素图;texture=纹理 贴图 材质
background=背景 后台;transparent=透明;cutout transparent=抠图 去背;screenshot capture=截图 截屏 抓屏;thumbnail=缩略图
infographic=信息图 长图 图解;diagram=示意图 图示 架构图 结构图 关系图 时序图 类图;flowchart diagram=流程图;mindmap diagram=思维导图 脑图
chart graph plot=图表 柱状图 折线图 饼图 散点图 曲线 热力图;visualization=可视化;dashboard=仪表盘 仪表板 看板 大屏 面板
animation motion=动画 动效;gif animation=动图 表情包;emoji=表情;video=视频 短片 影片 录像;audio=音频 音档 录音 声音;music=音乐 配乐 歌曲
speech voice=语音 配音 朗读 旁白 人声 念出 读出;transcribe transcript=转写 转录 听写 转文字 逐字稿 文字稿;subtitle caption=字幕;podcast=播客
edit=编辑 修改 剪辑 改动 修图;crop=裁剪;resize=缩放 尺寸;compress=压缩 瘦身;watermark=水印;render=渲染;resolution=分辨率 清晰度
design=设计;mockup design=设计稿 效果图 样机;prototype=原型;wireframe=线框;layout=布局 排版 版式;style=样式 风格;theme=主题 皮肤
color palette=颜色 配色 色彩 色板;font typography=字体;brand=品牌;art=艺术;canvas=画布;whiteboard board=白板;card=卡片;3d=三维 立体
ui interface=界面;ux experience=体验;interaction interactive=交互 互动;component=组件 控件;button=按钮;form=表单;menu=菜单;navigation=导航
frontend=前端;backend server=后端 服务端;web website site=网站 站点 官网;page web=网页 页面;landing=落地页 首页;browser=浏览器
responsive=响应式 自适应;accessibility=无障碍 可访问性;window=窗口;desktop=桌面;mobile=手机 移动端;app application=应用 软件 程序 客户端
android=安卓;ios apple=苹果;miniprogram=小程序;simulator emulator=模拟器;device=设备 真机;native=原生;widget=小组件;game=游戏;scene=场景
create=创建 新建 建立 制作 创作 做个 做一个 建个 建一个;generate=生成 产生 产出;build=构建 搭建 编译 搭个 搭一个;write=写 编写 撰写 起草 写作
develop=开发;implement=实现 落地;add=添加 增加 新增 加上 加个;delete remove=删除 移除 去掉 删掉;update=更新;upgrade=升级;install=安装 装上
uninstall=卸载;configure setup settings=配置 设置 设定;initialize scaffold=初始化 脚手架;run execute=运行 执行 跑;start launch=启动 开始
convert=转换 转成 转为 变成 改成 转化;export=导出;import=导入;upload=上传;download=下载;save=保存 存到 存成 存档;sync=同步;copy=复制 拷贝
merge=合并 合入;split=拆分 分割 拆成 拆解;extract=提取 抽取 提炼;parse=解析;read=读取 阅读;search find=搜索 查找 检索 搜 寻找 找 查一下
query=查询;filter=筛选 过滤;sort=排序;organize=整理 归类 收纳 梳理;classify triage=分类 分诊 分流;rename=重命名 改名;clean=清理 清洗
duplicate=重复 去重;batch bulk=批量;compare=对比 比较;analyze analysis=分析 剖析;summarize summary=总结 摘要 概括 汇总 归纳 概要 要点
translate=翻译 译成 翻成;localization=本地化 国际化 多语言;chinese=中文 汉语;english=英文 英语;explain=解释 讲解 说明;learn=学习;teach tutorial=教程 教学
polish rewrite=润色 改写 重写 打磨;proofread=校对 错别字;format=格式 格式化;template=模板 模版;outline=大纲 提纲;draft=草稿 初稿
optimize improve=优化 改进 改善 提升;check=检查 核对 检测 体检;verify validate=验证 校验 核实 验收;evaluate assess=评估 评测 评价 打分
review=审查 点评 评审 审阅 审核 审一下 走查;audit=审计;fix=修复 修正 解决 修好 修一下;debug troubleshoot diagnose=调试 排查 排错 诊断 定位
bug=缺陷 毛病;error=错误 报错 异常 出错;failure fail=失败 故障 挂了 不通过;crash=崩溃 闪退;cause root=根因 原因;reproduce=复现 重现
code=代码 源码 编码 编程;script=脚本;function=函数;module=模块;library=类库 组件库;framework=框架;dependency=依赖;package=打包 软件包 安装包
refactor=重构;architecture=架构;api endpoint=接口;type=类型;variable=变量;environment=环境;comment=注释 评论 批注;convention standard=规范 约定 标准
test=测试 单测 用例;unit=单元;regression=回归;coverage=覆盖率;e2e=端到端;benchmark=基准 压测;quality=质量;driven=驱动
repository repo=仓库 代码库;branch=分支;commit=提交;push=推送;pr pull=合并请求 拉取请求;conflict=冲突;worktree=工作树;workspace=工作区 工作空间
version=版本;release=发版 发行 发布;changelog=更新日志 变更日志 更新说明;change diff=变更 改动 差异;rollback=回滚;issue ticket=工单 议题 问题单
deploy=部署 上线;publish post=发布 发表 发到 发帖;host=托管;ci=持续集成;pipeline=流水线 管道;workflow=工作流 流程;automate=自动化 自动
server=服务器;serverless=无服务器 云函数;cloud=云端 云服务;container docker=容器 镜像;cluster=集群;domain dns=域名;certificate=证书;network=网络
edge=边缘;gateway=网关;proxy=代理;route=路由;middleware=中间件;cache=缓存;queue=队列;storage=存储;backup=备份;migrate=迁移;production=生产 线上
database=数据库 资料库;table=数据表 表结构 表格;index=索引;field=字段;data=数据;dataset=数据集;warehouse=数仓 数据仓库;transaction=事务 交易
performance=性能;slow performance=慢 卡顿 很卡 变卡 掉帧;speed=速度 加速 提速;latency=延迟 耗时;memory=内存 记忆;leak=泄漏 泄露;load=加载 负载
concurrency=并发;parallel=并行 同时;async=异步;realtime=实时;stream=流式;state=状态;log=日志;monitor observability=监控 观测;alert=告警 报警
trace tracking=追踪 跟踪 链路 埋点;metric kpi=指标;incident=事故;event=事件 活动;flag=开关 灰度;experiment=实验 试验;terminal cli=终端 命令行;command=命令
security=安全;vulnerability=漏洞;threat=威胁;attack=攻击;risk=风险;scan=扫描;authentication login=登录 认证 鉴权 登陆;permission=权限 授权
secret key=密钥 秘钥;password=密码;token=令牌;encrypt=加密;sign signature=签名 签署;notarize=公证;privacy=隐私;compliance=合规;firewall=防火墙
ai=人工智能;llm model=大模型 语言模型;model=模型 建模;agent=智能体 代理;subagent=子代理 子智能体;prompt=提示词;train=训练 培训;finetune=微调
inference=推理;embedding vector=向量 嵌入;chatbot bot=机器人;chat conversation=聊天 对话 会话;context=上下文;recognize=识别;skill=技能;plugin=插件
extension=扩展;tool=工具;integration connect=集成 接入 对接 连接;marketplace=插件市场;scrape crawl=爬取 抓取 爬虫 采集;link url=链接 网址;click=点击
file=文件 档案;folder directory=文件夹 目录;document docs=文档 文件 文稿 手册;text=文本 文字;article=文章 推文 长文 稿子;blog=博客;content=内容
spreadsheet excel sheet=表格 电子表格 工作表 工作簿;formula=公式;pivot=透视表;slide presentation deck=幻灯片 演示文稿 演示 课件;note=笔记 备忘
report=报告 报表 汇报;weekly=周报 每周 本周 这周 上周;daily=日报 每日 每天 今天;monthly=月报 每月;quarter=季度;brief digest=简报 速览;status progress=进展 进度
email mail=邮件 邮箱;inbox=收件箱;reply respond=回复 回一下 答复 回信;send=发送 发给;message=消息 私信 留言;notification=通知;channel=频道 群聊 群里;sms=短信
phone call=电话 通话 呼叫;calendar schedule=日历 日程 行程;schedule=排期 定时 安排 预约;meeting=会议 开会 例会;minutes notes=纪要;agenda=议程;reminder=提醒
availability=空闲 有空;task=任务;todo action=待办 行动项;plan=计划 规划 方案;project=项目;roadmap=路线图;milestone=里程碑;sprint=迭代 冲刺;priority=优先级
backlog=需求池 积压;requirement spec=需求 规格;product=产品 商品;feature=功能 特性;story=故事;goal=目标;decision=决策 决定;retrospective=复盘 回顾
brainstorm idea=头脑风暴 想法 点子 创意 灵感 构思;think=思考;discuss=讨论;interview=面试 访谈 采访;feedback=反馈 意见;survey=问卷;team=团队 同事
collaborate=协作 协同;share=分享 共享;internal=内部;announcement=公告;knowledge wiki=知识库 知识;drive=网盘 云盘;contact=联系人;complete finish=完成 收尾 做完
research=研究 调研;paper=论文;literature=文献;citation reference=引用 参考文献;academic=学术;statistics=统计;forecast predict=预测;trend=趋势;news=新闻 资讯 热点
user=用户;customer client=客户 顾客;support=客服 售后;sales=销售;lead prospect=线索 潜在客户 获客;deal opportunity=商机;marketing=营销 推广;ad advertising=广告 投放
copywriting copy=文案;title headline=标题;topic=选题 话题;social=社交 社媒;competitor competitive=竞品 竞争 对手;market=市场 行情;growth=增长;retention=留存
funnel=漏斗;conversion=转化率;traffic=流量;seo=搜索引擎优化 收录;strategy=战略 策略;business=商业 业务;company=公司 企业;industry sector=行业;startup=创业
payment=支付 付款 收款;checkout=结账 收银;subscription=订阅;billing=账单 计费;invoice receipt=发票 收据 票据;expense=报销 开支 费用;refund=退款;order=订单
price=价格 定价 报价;cost=成本;budget=预算;revenue=收入 营收;profit=利润;finance financial=财务 金融;earnings=财报 业绩;tax=税务 报税;accounting=会计 记账 对账
stock equity=股票 股价 个股;invest=投资;valuation=估值;portfolio=持仓 投资组合 作品集;fund=基金;bond=债券;cash=现金;acquisition=并购 收购;diligence=尽调 尽职调查
ecommerce shop store=电商 店铺 商店 商城 网店;inventory=库存;shipping=物流 发货;contract=合同 协议;legal=法律 法务;resume cv=简历;hire recruit job=招聘 求职 岗位 职位
gene=基因;protein=蛋白;drug=药物;clinical=临床;medical health=医疗 医学 健康;molecule compound=分子 化合物;cell=细胞 单元格;disease=疾病;sequence=序列 测序;variant=变异 突变
map=地图;location=位置;weather=天气;travel=旅行 旅游 出差;book=书籍 电子书;course lesson=课程 教案 备课 讲课;exam quiz=考试 测验;math=数学;physics=物理;simulation=仿真 模拟;random=随机 抽奖
wechat=微信 公众号;weibo=微博;xiaohongshu xhs=小红书;douyin tiktok=抖音;bilibili=哔哩哔哩;zhihu=知乎;feishu lark=飞书;dingtalk=钉钉;twitter tweet=推特 推文
supplier supply=供应商 供应链;dividend=分红 股息;buyback=回购;capital=资本;expert=专家;perspective=角度 视角;persona character=人设 性格 角色;signup=注册
google=谷歌;microsoft=微软;youtube=油管;nvidia=英伟达;gpu=显卡;guide=指南 指引;practice=实践;official=官方;local=本地;history=历史;list=列表 清单;name=命名 起名 取名
`;

/** Chinese words that say nothing about a task. */
export const CHINESE_FILLERS = `
帮我 帮忙 请问 麻烦 我们 你们 他们 一下 一个 一张 一份 一些 一篇 一段 一套 一只 一幅 这个 那个 这些 那些 这份 这张 这篇 这段 可以 能不能 能否 需要 想要
怎么 如何 什么 为什么 哪些 是否 有没有 是不是 然后 并且 以及 或者 但是 因为 所以 如果 已经 现在 使用 用于 进行 通过 时候 里面 东西 看看 给我 适用 触发
的 了 吗 呢 吧 啊 把 我 你 请 和 是 在 这 那 个 给 都 也 就 很 让
`;

/** Pairs of a traditional character and its simplified form. */
export const SIMPLIFIED = `
圖图畫画視视頻频設设計计網网頁页產产譯译碼码測测試试資资庫库數数據据檔档簡简報报郵邮會会議议請请這这個个幫帮們们麼么為为嗎吗給给讓让張张來来
寫写讀读說说語语聲声錄录樂乐轉转換换創创編编輯辑刪删發发佈布構构開开關关運运執执啟启動动導导傳传載载儲储複复製制併并尋寻詢询篩筛選选類类對对
較较總总結结優优檢检驗验證证評评審审調调錯错誤误敗败腳脚組组單单倉仓務务統统緩缓記记憶忆體体監监標标權权鑰钥簽签險险應应軟软機机電电腦脑戶户
訓训練练話话連连鏈链點点擊击夾夹筆笔週周進进訊讯曆历時时間间項项專专劃划規规團团隊队論论學学習习銷销營营廣广題题場场業业訂订價价財财預预幣币
歷历醫医藥药書书課课繪绘顏颜風风攝摄縮缩壓压裝装級级環环變变與与從从後后裡里現现實实問问確确態态線线區区雲云氣气覽览鍵键詞词號号條条內内唸念
`;
