ALTER TABLE `golden`.`t` ADD COLUMN `gone` BOOL NOT NULL DEFAULT 0
COMMIT
CREATE DATABASE IF NOT EXISTS `golden`
CREATE DATABASE `golden`
CREATE ROWSTORE TABLE IF NOT EXISTS `golden`.`_tidewater_positions` (table_id CHAR(32) NOT NULL, pipeline_id CHAR(32) NOT NULL, table_name LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, `pipeline` LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, destination LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, progress LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, holders LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, changes BIGINT NOT NULL, PRIMARY KEY (table_id, pipeline_id))
CREATE ROWSTORE TABLE IF NOT EXISTS `golden`.`types` (`a` BOOL, `b` FLOAT, `c` DOUBLE, `d` DECIMAL(9,2), `e` DATE, `f` TIME(6), `g` CHAR(36) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin COMMENT 'tidewater:uuid', `h` BINARY(4), `i` JSON COLLATE utf8mb4_bin COMMENT 'tidewater:list<int>') COMMENT = 'tidewater:*'
CREATE ROWSTORE TEMPORARY TABLE `golden`.`_tidewater_changes` (`id` bigint(20) NULL, `version` int(11) NULL, `name` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL, `photo` longblob NULL, `seen` datetime(6) NULL, `_tidewater_step` INT NOT NULL)
CREATE TABLE IF NOT EXISTS `golden`.`t` (`id` BIGINT NOT NULL, `version` INT, `name` LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, `photo` LONGBLOB, `seen` DATETIME(6) COMMENT 'tidewater:timestamptz', PRIMARY KEY (`id`), SHARD KEY (`id`), SORT KEY (`seen`)) COMMENT = 'tidewater:*'
CREATE TABLE `golden`.`_tidewater_stage_*` (`id` bigint(20) NULL, `version` int(11) NULL, `name` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NULL, `photo` longblob NULL, `seen` datetime(6) NULL, SORT KEY ())
DELETE FROM `golden`.`_tidewater_changes`
DELETE FROM `golden`.`_tidewater_positions` WHERE table_id = '*'
DELETE FROM `golden`.`_tidewater_positions` WHERE table_id = '*' AND destination <> '*'
DELETE FROM `golden`.`t`
DELETE FROM `golden`.`t` WHERE (LEFT(CAST(`name` AS BINARY), 1) = UNHEX('61') OR `version` IS NOT NULL AND (`version` IS NULL OR `version` NOT IN (2)))
DELETE t FROM `golden`.`t` t JOIN `golden`.`_tidewater_changes` s ON t.`id` = s.`id` WHERE s.`_tidewater_step` = 1
DELETE t FROM `golden`.`t` t JOIN `golden`.`_tidewater_changes` s ON t.`id` = s.`id` WHERE s.`_tidewater_step` = 1 AND (t.`version` IS NULL OR t.`version` <= s.`version`)
DELETE t FROM `golden`.`t` t WHERE (t.`version` IS NULL OR t.`version` <= (SELECT MAX(s.`version`) FROM `golden`.`_tidewater_changes` s))
DROP DATABASE `golden`
DROP TABLE IF EXISTS `golden`.`_tidewater_stage_*`
DROP TABLE `golden`.`t`
DROP TABLE `golden`.`types`
INSERT INTO `golden`.`_tidewater_positions` (table_id, pipeline_id, table_name, `pipeline`, changes) VALUES ('*', '*', '*', '*', 0) ON DUPLICATE KEY UPDATE changes = changes + 1
INSERT INTO `golden`.`t` (`id`, `version`, `name`, `photo`, `seen`) SELECT `id`, `version`, `name`, `photo`, `seen` FROM `golden`.`_tidewater_stage_*`
INSERT INTO `golden`.`t` (`id`, `version`, `seen`) SELECT s.`id`, s.`version`, s.`seen` FROM `golden`.`_tidewater_changes` s LEFT JOIN `golden`.`t` t ON t.`id` = s.`id` WHERE s.`_tidewater_step` = 0 AND t.`id` IS NULL
INSERT INTO `golden`.`t` (`id`, `version`, `seen`, `gone`) SELECT s.`id`, s.`version`, s.`seen`, 0 FROM `golden`.`_tidewater_changes` s LEFT JOIN `golden`.`t` t ON t.`id` = s.`id` WHERE s.`_tidewater_step` = 0 AND t.`id` IS NULL
LOAD DATA LOCAL INFILE 'rows.gz' INTO TABLE `golden`.`_tidewater_stage_*` CHARACTER SET utf8mb4 (`id`, `version`, `name`, @b3, `seen`) SET `photo` = FROM_BASE64(@b3)
LOAD DATA LOCAL INFILE 'rows.lz4' INTO TABLE `golden`.`_tidewater_changes` CHARACTER SET utf8mb4 (`id`, `version`, `name`, @b3, `seen`, `_tidewater_step`) SET `photo` = FROM_BASE64(@b3)
LOAD DATA LOCAL INFILE 'rows.lz4' INTO TABLE `golden`.`_tidewater_stage_*` CHARACTER SET utf8mb4 (`id`, `version`, `name`, @b3, `seen`) SET `photo` = FROM_BASE64(@b3)
LOAD DATA LOCAL INFILE 'rows.lz4' INTO TABLE `golden`.`t` CHARACTER SET utf8mb4 (`id`, `version`, `name`, @b3, `seen`) SET `photo` = FROM_BASE64(@b3)
LOAD DATA LOCAL INFILE 'rows.lz4' INTO TABLE `golden`.`types` CHARACTER SET utf8mb4 (`b`, `e`)
SELECT * FROM (SELECT id FROM golden.t ) AS q LIMIT 0
SELECT 1 FROM `golden`.`t` LIMIT 1
SELECT 1 FROM `golden`.`types` LIMIT 1
SELECT @@max_allowed_packet
SELECT @@max_allowed_packet, @@aggregator_id, @@sql_select_limit, @@memsql_version
SELECT COLUMN_NAME, COLUMN_TYPE, COLLATION_NAME, IS_NULLABLE, COLUMN_DEFAULT, EXTRA, COLUMN_COMMENT, TABLE_SCHEMA, TABLE_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'golden' AND TABLE_NAME = '*' ORDER BY ORDINAL_POSITION
SELECT COLUMN_NAME, TABLE_SCHEMA, TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = 'golden' AND TABLE_NAME = '*' AND CONSTRAINT_NAME = 'PRIMARY' ORDER BY ORDINAL_POSITION
SELECT CREATE_TIME, TABLE_COMMENT, TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'golden' AND TABLE_NAME = '*'
SELECT MIN(`e`), MAX(`e`), COUNT(*) - COUNT(`e`), NOW(6) - INTERVAL 60 SECOND FROM `golden`.`types`
SELECT MIN(`id`), MAX(`id`), 0 FROM `golden`.`t`
SELECT SCHEMA_NAME FROM information_schema.SCHEMATA
SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'golden'
SELECT UNIX_TIMESTAMP('2024-01-01 00:00:00') = 1704067200 AND UNIX_TIMESTAMP('2024-07-01 00:00:00') = 1719792000
SELECT `a`, `b` * 1E0, `c`, `d`, `e`, `f`, `g`, `h`, `i`, `e` FROM `golden`.`types` WHERE `e` >= '2020-01-01' AND `e` < '2020-01-02' ORDER BY 10
SELECT `id` FROM (SELECT id FROM golden.t ) AS q LIMIT 5
SELECT `id`, `name`, `seen`, `id` FROM `golden`.`t` WHERE `id` >= 1 AND `id` < 2 AND `name` IN ('a') AND CAST(`name` AS BINARY) IN (UNHEX('61')) AND `seen` IS NOT NULL AND `seen` < '2026-01-01 00:00:00' ORDER BY 4
SELECT progress, holders FROM `golden`.`_tidewater_positions` WHERE table_id = '*' AND pipeline_id = '*' AND progress IS NOT NULL
SET NAMES utf8mb4
START TRANSACTION
UPDATE `golden`.`_tidewater_positions` SET destination = '*', progress = '*', holders = '*' WHERE table_id = '*' AND pipeline_id = '*'
UPDATE `golden`.`t` t JOIN `golden`.`_tidewater_changes` s ON t.`id` = s.`id` SET t.`version` = s.`version`, t.`gone` = 1 WHERE s.`_tidewater_step` = 1 AND (t.`version` IS NULL OR t.`version` <= s.`version`)
UPDATE `golden`.`t` t JOIN `golden`.`_tidewater_changes` s ON t.`id` = s.`id` SET t.`version` = s.`version`, t.`seen` = s.`seen` WHERE s.`_tidewater_step` = 0
UPDATE `golden`.`t` t JOIN `golden`.`_tidewater_changes` s ON t.`id` = s.`id` SET t.`version` = s.`version`, t.`seen` = s.`seen` WHERE s.`_tidewater_step` = 0 AND (t.`version` IS NULL OR t.`version` <= s.`version`)
UPDATE `golden`.`t` t JOIN `golden`.`_tidewater_changes` s ON t.`id` = s.`id` SET t.`version` = s.`version`, t.`seen` = s.`seen`, t.`gone` = 0 WHERE s.`_tidewater_step` = 0 AND (t.`version` IS NULL OR t.`version` <= s.`version`)
UPDATE `golden`.`t` t SET t.`gone` = 1
UPDATE `golden`.`t` t SET t.`gone` = 1, t.`version` = (SELECT MAX(s.`version`) FROM `golden`.`_tidewater_changes` s) WHERE (t.`version` IS NULL OR t.`version` <= (SELECT MAX(s.`version`) FROM `golden`.`_tidewater_changes` s))
USE `golden`
set autocommit=true
set sql_select_limit=18446744073709551615,sql_mode='STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY'
